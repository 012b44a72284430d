package dev.sqlveil.cli.files;

import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of a file.
 *
 * @param relation what the catalog shows, which holds no path
 * @param query the body of its view; null if the file cannot be read
 */
record FileTable(DataFile file, Relation relation, @Nullable String query) {

  /** {@code rows} is -1 where they were not counted. */
  static FileTable readable(
      DataFile file, String query, Map<String, String> types, long rows, List<String> notes) {
    String comment = String.join(" ", "File " + file.name() + ".", String.join(" ", notes)).strip();
    return new FileTable(file, relation(file, Relation.Kind.TABLE, types, comment, rows), query);
  }

  static FileTable unreadable(DataFile file, String cause) {
    String comment = "File " + file.name() + " cannot be read. " + cause;
    return new FileTable(
        file, relation(file, Relation.Kind.UNREADABLE_FILE, Map.of(), comment, -1), null);
  }

  static Relation relation(
      DataFile file, Relation.Kind kind, Map<String, String> types, String comment, long rows) {
    return new Relation(
        new QualifiedName("main", file.table()),
        0,
        kind,
        false,
        types.entrySet().stream().map(each -> Column.of(each.getKey(), each.getValue())).toList(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false,
        null,
        null,
        comment,
        rows);
  }
}
