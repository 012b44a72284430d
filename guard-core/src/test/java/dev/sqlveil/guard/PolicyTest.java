package dev.sqlveil.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String EVERY_KEY =
      """
      version: 1
      schemas: [public, 007]
      deny_tables: [payroll, "audit.*"]   # a comment
      allow_functions: [tax]
      auto_mask: false

      mask:
        - customers.ssn
        - "*.phone"
      unmask: [stores.phone]
      lookup: [customers.email]
      mask_style: Token
      scan_values: no
      send_rows: ask
      default_rows: 5
      max_rows: 50
      max_cell_chars: 60
      max_response_chars: 262144
      timeout: 1500ms
      """;

  private static final Policy EVERY_SETTING =
      Policy.builder()
          .schemas("public", "007")
          .denyTables("payroll", "audit.*")
          .allowFunctions("tax")
          .autoMask(false)
          .mask("customers.ssn", "*.phone")
          .unmask("stores.phone")
          .lookup("customers.email")
          .maskStyle(Policy.MaskStyle.TOKEN)
          .scanValues(false)
          .sendRows(Policy.SendRows.ASK)
          .defaultRows(5)
          .maxRows(50)
          .maxCellChars(60)
          .maxResponseChars(262_144)
          .timeout(Duration.ofMillis(1500))
          .build();

  @TempDir Path folder;

  @Test
  void readsEveryKeyHoweverTheFileWasSaved() throws IOException {
    for (String text :
        List.of(
            EVERY_KEY,
            "\uFEFF" + EVERY_KEY,
            EVERY_KEY.replace("\n", "\r\n"),
            "---\n" + EVERY_KEY)) {
      assertThat(read(text)).usingRecursiveComparison().isEqualTo(EVERY_SETTING);
    }
    Path wide = Files.writeString(folder.resolve("wide.yaml"), "\uFEFF" + EVERY_KEY, UTF_16LE);
    assertThat(Policy.read(wide)).usingRecursiveComparison().isEqualTo(EVERY_SETTING);
  }

  @Test
  void toBuilderKeepsEverySetting() {
    assertThat(EVERY_SETTING.toBuilder().build())
        .usingRecursiveComparison()
        .isEqualTo(EVERY_SETTING);
  }

  @Test
  void aFileThatSetsNothingGivesTheDefaults() throws IOException {
    for (String text : List.of("", "# nothing yet\n", "mask:\n#  - a.b\nlookup: []\n")) {
      assertThat(read(text)).usingRecursiveComparison().isEqualTo(Policy.defaults());
    }
  }

  @Test
  void defaultRowsFollowsALowMaximum() {
    assertThat(Policy.defaults().defaultRows()).isEqualTo(100);
    assertThat(Policy.defaults().toBuilder().maxRows(10).build().defaultRows()).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mask: []\\ndeny_table: [a]       | 2: unknown key `deny_table`; did you mean `deny_tables`?
          MASK: [a]                       | 1: unknown key `MASK`; did you mean `mask`?
          colour: red                     | 1: unknown key `colour`; the keys here are version, schemas
          mask: [a]\\n\\nmask: [b]          | 3: `mask` is already set on line 1
          mask: [t.a]\\nunmask:\\n  - T.A   | 3: `T.A` in unmask contradicts `t.a` in mask
          lookup: [t.a]\\nunmask: [t.a]    | 2: `t.a` in unmask contradicts `t.a` in lookup
          unmask: [t.a]\\nlookup: [t.a]    | 2: `t.a` in lookup contradicts `t.a` in unmask
          max_rows: 5\\ndefault_rows: 6    | 2: default_rows (6) is more than max_rows (5)
          max_rows: 0                     | 1: max_rows is 0, but must be between 1 and
          max_response_chars: 262145      | 1: max_response_chars is 262145, but must be between 500 and 262144
          max_rows: many                  | 1: max_rows must be a whole number
          auto_mask:                      | 1: auto_mask must be true or false
          timeout: 30                     | 1: timeout must be a whole number with a unit
          timeout: 0s                     | 1: timeout must be between 1ms and 24h
          send_rows: sometimes            | 1: send_rows must be one of always, ask, never
          mask: a.b, c.d                  | 1: mask must be a list
          mask:\\n  - customers: [ssn]     | 2: an item of mask must be a single value
          mask: [*.phone]                 | 1: not valid YAML: a value that starts with * needs quotes
          mask: [a]\\n---\\nmask: [b]       | 2: not valid YAML
          mask: [a                        | 1: not valid YAML
          deny_tables: [a.b.c]            | 1: `a.b.c` in deny_tables has too many parts
          schemas: []                     | 1: schemas names no schema
          version: 2                      | 1: this release reads only `version: 1`
          - mask                          | 1: the file must be a mapping
          """)
  void anErrorNamesFileLineAndCause(String text, String message) {
    assertThatThrownBy(() -> read(text.replace("\\n", "\n")))
        .isInstanceOf(PolicyException.class)
        .hasMessageStartingWith(folder.resolve("policy.yaml") + ":" + message);
  }

  @Test
  void anUnreadableFileIsNamedWithTheCause() throws IOException {
    Path latin = Files.writeString(folder.resolve("latin.yaml"), "mask: [prénom]", ISO_8859_1);

    assertThatThrownBy(() -> Policy.read(latin)).hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> Policy.read(folder.resolve("absent")))
        .hasMessageEndingWith("absent: cannot be read: no such file");
    assertThatThrownBy(() -> Policy.read(folder)).isInstanceOf(PolicyException.class);
    assertThatThrownBy(() -> read("mask: " + "[".repeat(20_000)))
        .isInstanceOf(PolicyException.class);
  }

  @Test
  void aSyntaxErrorDoesNotRepeatTheValue() {
    for (String value :
        List.of("*hunter2", "!hunter2!x y", "\"hunter2", "hunter2: x", "@hunter2")) {
      assertThatThrownBy(() -> read("timeout: " + value))
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }

  private Policy read(String text) throws IOException {
    return Policy.read(Files.writeString(folder.resolve("policy.yaml"), text));
  }
}
