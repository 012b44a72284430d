package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.Index;
import dev.sqlveil.schema.Relation;
import java.util.List;
import java.util.StringJoiner;

/**
 * Writes a relation as CREATE statements. The text is made from the model, never copied from the
 * engine's own DDL, so it holds only what the catalog does. It is for reading, not for migrations:
 * storage options, triggers, comments and the predicates of partial indexes are left out.
 */
public final class Ddl {
  private Ddl() {}

  /** The statements that create a relation and its indexes. */
  public static String of(Relation relation, Tables tables) {
    Spelling spelling = tables.spelling();
    StringBuilder ddl =
        new StringBuilder(relation.isView() ? view(relation, spelling) : table(relation, spelling));
    for (Index index : relation.indexes()) {
      ddl.append(index.unique() ? "\nCREATE UNIQUE INDEX " : "\nCREATE INDEX ")
          .append(spelling.of(indexName(index)))
          .append(" ON ")
          .append(spelling.of(relation.name()))
          .append(' ')
          .append(indexKeys(index, relation, spelling))
          .append(';');
    }
    return ddl.toString();
  }

  /** An index's columns and expressions, in parentheses. */
  public static String indexKeys(Index index, Relation relation, Spelling spelling) {
    StringJoiner keys = new StringJoiner(", ", "(", ")");
    for (String key : index.columns()) {
      boolean isColumn = relation.columns().stream().anyMatch(c -> c.name().equals(key));
      keys.add(isColumn ? spelling.of(key) : "(" + key + ")");
    }
    return keys.toString();
  }

  /** SQLite names the indexes behind UNIQUE constraints with a prefix that users may not use. */
  private static String indexName(Index index) {
    return index.name().replaceFirst("^sqlite_", "");
  }

  private static String view(Relation view, Spelling spelling) {
    String head =
        (view.kind() == Relation.Kind.VIEW ? "CREATE VIEW " : "CREATE MATERIALIZED VIEW ")
            + spelling.of(view.name());
    if (view.definition() == null) {
      List<String> columns = view.columns().stream().map(Column::name).toList();
      return head + " " + spelling.list(columns) + " AS /* not shown */;";
    }
    String body = view.definition().strip();
    String statement = startsWith(body, "CREATE") ? body : head + " AS\n" + body;
    return statement.endsWith(";") ? statement : statement + ";";
  }

  private static String table(Relation table, Spelling spelling) {
    StringJoiner parts = new StringJoiner(",\n  ", " (\n  ", "\n)");
    table.columns().forEach(column -> parts.add(column(column, spelling)));
    if (!table.primaryKey().isEmpty()) {
      parts.add("PRIMARY KEY " + spelling.list(table.primaryKey()));
    }
    for (ForeignKey key : table.foreignKeys()) {
      parts.add(
          "FOREIGN KEY %s REFERENCES %s %s"
              .formatted(
                  spelling.list(key.columns()),
                  spelling.of(key.target()),
                  spelling.list(key.targetColumns())));
    }
    for (String check : table.checks()) {
      parts.add(startsWith(check, "CHECK (") ? check : "CHECK (" + check + ")");
    }
    String partitioning =
        table.partitionKey() == null ? "" : " PARTITION BY " + table.partitionKey();
    return "CREATE TABLE " + spelling.of(table.name()) + parts + partitioning + ";";
  }

  private static String column(Column column, Spelling spelling) {
    StringBuilder text = new StringBuilder(spelling.of(column.name()));
    if (!column.type().isEmpty()) {
      text.append(' ').append(column.type());
    }
    if (column.generatedBy() != null) {
      text.append(" GENERATED ALWAYS AS (").append(column.generatedBy()).append(") ");
      text.append(spelling.dialect() == Dialect.DUCKDB ? "VIRTUAL" : "STORED");
    } else if (column.defaultValue() != null) {
      text.append(startsWith(column.defaultValue(), "GENERATED ") ? " " : " DEFAULT ")
          .append(column.defaultValue());
    }
    return column.nullable() ? text.toString() : text + " NOT NULL";
  }

  private static boolean startsWith(String text, String keyword) {
    return text.regionMatches(true, 0, keyword, 0, keyword.length());
  }
}
