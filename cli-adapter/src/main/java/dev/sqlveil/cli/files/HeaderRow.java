package dev.sqlveil.cli.files;

import dev.sqlveil.schema.FileFault;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which of a file's first rows names its columns. Security-critical: DuckDB takes any first
 * row of text for the header, and under a title or a row of data no mask would apply.
 */
final class HeaderRow {
  private static final int ROWS_THAT_COULD_BE_NAMES = 5;

  private final List<String> cells;
  private final List<List<String>> below;

  private HeaderRow(List<String> cells, List<List<String>> below) {
    this.cells = cells;
    this.below = below;
  }

  /** The index of the first row that is no title, if there is reason to take it for names. */
  static int find(List<List<String>> skipped, List<List<String>> rows, boolean vouchedFor)
      throws FileFault {
    int widest = rows.stream().mapToInt(row -> filled(row).size()).max().orElse(0);
    if (widest == 0) {
      throw new FileFault("It is empty.");
    }
    int index = 0;
    while (isTitle(rows.get(index), widest)) {
      index++;
    }
    if (!vouchedFor) {
      List<List<String>> above =
          Stream.concat(skipped.stream(), rows.stream().limit(index)).toList();
      new HeaderRow(rows.get(index), rows.subList(index + 1, rows.size())).check(above);
    }
    return index;
  }

  /** pandas leaves the first name out: {@code ,price}. */
  private static boolean isTitle(List<String> row, int widest) {
    int filled = filled(row).size();
    return filled * 2 <= widest && !(filled == 1 && row.size() == 2 && row.get(0).isEmpty());
  }

  private static List<String> filled(List<String> row) {
    return row.stream().map(String::strip).filter(cell -> !cell.isEmpty()).toList();
  }

  private void check(List<List<String>> above) throws FileFault {
    List<String> names =
        filled(cells).stream().filter(cell -> !ColumnNames.isPeriod(cell)).toList();
    boolean hasPeriods = names.size() < filled(cells).size();
    if (names.stream().anyMatch(ColumnNames::isValue)) {
      throw noHeader();
    }
    boolean familiar = ColumnNames.areFamiliar(names);
    boolean recurring = IntStream.range(0, cells.size()).anyMatch(this::recurs);
    // One odd cell over numbers is weak evidence, so nothing may speak against it.
    if (!hasPeriods
        && IntStream.range(0, cells.size()).anyMatch(this::standsOverValues)
        && (familiar || (!recurring && above.stream().noneMatch(HeaderRow::couldBeNames)))) {
      return;
    }
    if (!familiar || recurring) {
      throw noHeader();
    }
    if (below.stream().limit(ROWS_THAT_COULD_BE_NAMES).anyMatch(this::isRival)) {
      throw Survey.valuesAsNames("More than one of its first rows could be the header; keep one.");
    }
  }

  private static boolean couldBeNames(List<String> row) {
    return filled(row).size() > 1 && filled(row).stream().noneMatch(ColumnNames::isValue);
  }

  private static FileFault noHeader() {
    return Survey.valuesAsNames("It has no recognisable header row, with a name for each cell.");
  }

  /** A word above nothing but numbers, dates or addresses is their name. */
  private boolean standsOverValues(int column) {
    List<String> values = filled(below.stream().map(row -> row.get(column)).toList());
    return !ColumnNames.fitsAmongValues(cells.get(column).strip())
        && !values.isEmpty()
        && values.stream().allMatch(ColumnNames::isValue);
  }

  /** A name does not return as a value, unless files were joined with their headers. */
  private boolean recurs(int column) {
    String name = cells.get(column);
    return !name.isBlank()
        && below.stream().anyMatch(row -> row.get(column).equals(name) && !row.equals(cells));
  }

  private boolean isRival(List<String> row) {
    List<String> names = filled(row);
    return !row.equals(cells)
        && names.stream().noneMatch(ColumnNames::isValue)
        && names.stream().anyMatch(ColumnNames::isSensitive)
        && (names.stream().filter(ColumnNames::isFamiliar).count() * 2 > names.size()
            || IntStream.range(0, row.size())
                .anyMatch(
                    new HeaderRow(row, below.subList(below.indexOf(row) + 1, below.size()))
                        ::standsOverValues));
  }
}
