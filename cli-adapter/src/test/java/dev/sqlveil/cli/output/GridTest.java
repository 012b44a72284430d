package dev.sqlveil.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GridTest {
  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1+cmd", "@SUM(A1)", "  =1", "\t1", "\n=1", "\uff1d1"})
  void noCellOrHeaderBecomesAFormula(String text) {
    String csv = new Grid(List.of(text), List.of(List.of(text))).csv();

    assertThat(csv.replace("\"", "")).isEqualTo(("'" + text + "\n").repeat(2));
  }

  @Test
  void csvKeepsNumbersAndTellsNullFromEmpty() {
    List<Object> row =
        Arrays.asList(-1L, "-9007199254740993", new BigDecimal("1E-7"), null, "", "a,\"b\"\nc");

    assertThat(new Grid(List.of("a", "b", "c", "d", "e", "f"), List.of(row)).csv())
        .isEqualTo("a,b,c,d,e,f\n-1,-9007199254740993,0.0000001,,\"\",\"a,\"\"b\"\"\nc\"\n");
  }

  @Test
  void alignsWideCharactersAndKeepsARowOnOneLine() {
    Grid grid = new Grid(List.of("city", "n"), List.of(List.of("東京", 10L), List.of("a\nb c", 7L)));

    assertThat(grid.table())
        .isEqualTo(
            """
            city     n
            ------  --
            東京    10
            a\\nb c   7
            """);
  }

  @Test
  void theCaretFollowsTabsWideCharactersAndLongLines() {
    assertThat(new SourceText("a\r\n\t😀 b").pointAt(2, 4)).isEqualTo("      😀 b\n         ^\n");
    List<String> shown =
        new SourceText("a".repeat(5000) + "X" + "b".repeat(5000)).pointAt(1, 5001).lines().toList();
    assertThat(shown.get(0)).hasSizeLessThan(130);
    assertThat(shown.get(1).indexOf('^')).isEqualTo(shown.get(0).indexOf('X'));
  }
}
