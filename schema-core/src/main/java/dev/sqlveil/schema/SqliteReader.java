package dev.sqlveil.schema;

import dev.sqlveil.schema.SqliteDefinition.Item;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One read of the {@code main} database of a SQLite connection. */
final class SqliteReader {
  private static final String MAIN = "main";
  private static final String COLUMNS =
      "c.cid, c.name, c.type, c.\"notnull\", c.dflt_value, c.pk, c.hidden";

  /** A virtual table has no root page. */
  private static final String STORED_TABLES = " WHERE t.type = 'table' AND t.rootpage > 0";

  private static final int SQLITE_ERROR = 1;
  private static final int HIDDEN = 1;

  private final Queries queries;
  private final Map<String, Table> tables = new HashMap<>();
  private final Map<String, String> indexTexts = new HashMap<>();
  private final Map<QualifiedName, Long> schemaRows = new HashMap<>();

  private record Table(RelationDraft draft, List<Item> items, Map<Integer, String> keyColumns) {}

  private interface PartHandler {
    void accept(Table table, ResultSet row) throws SQLException;
  }

  SqliteReader(Queries queries) {
    this.queries = queries;
  }

  Catalog read(boolean withSystemTables) throws SQLException {
    readRelations();
    readColumns();
    readIndexes();
    readForeignKeys();
    if (tables.containsKey("sqlite_stat1")) {
      eachPart(
          "SELECT tbl, max(CAST(stat AS INTEGER)) FROM main.sqlite_stat1 WHERE tbl NOT NULL GROUP BY 1",
          (table, row) -> table.draft().rowEstimate = row.getLong(2));
    }
    List<RelationDraft> drafts =
        tables.values().stream()
            .map(Table::draft)
            .filter(draft -> withSystemTables || !draft.system)
            .toList();
    return new Catalog(
        Dialect.SQLITE,
        queries.cell("SELECT sqlite_version()"),
        "",
        List.of(MAIN),
        false,
        RelationDraft.finish(drafts),
        Extensions.NONE);
  }

  /** Each relation's rowid in {@code sqlite_schema}. */
  Map<QualifiedName, Long> schemaRows() {
    return schemaRows;
  }

  /** SQLite ignores the case of ASCII letters only. */
  private static String fold(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
    }
    return new String(letters);
  }

  private void eachPart(String sql, PartHandler handler) throws SQLException {
    queries.each(
        sql,
        row -> {
          Table table = tables.get(fold(row.getString(1)));
          if (table != null) {
            handler.accept(table, row);
          }
        });
  }

  private void readRelations() throws SQLException {
    Set<String> shadows =
        new HashSet<>(
            queries.cells(
                "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'shadow'"));
    List<String> unloaded = new ArrayList<>();
    for (String name :
        queries.cells(
            "SELECT name FROM main.sqlite_schema WHERE type = 'table' AND rootpage = 0")) {
      if (!eachColumnOf(name, row -> {})) {
        unloaded.add(fold(name) + "_");
      }
    }
    queries.each(
        "SELECT name, type, rootpage, sql, rowid FROM main.sqlite_schema WHERE type <> 'trigger'",
        row -> {
          String name = row.getString(1);
          String sql = Objects.requireNonNullElse(row.getString(4), "");
          if (row.getString(2).equals("index")) {
            indexTexts.put(name, sql);
            return;
          }
          String key = fold(name);
          boolean stored = row.getLong(3) > 0;
          // Only a module knows its shadow tables; without it, any name with its prefix may be one.
          boolean shadow = shadows.contains(name) || unloaded.stream().anyMatch(key::startsWith);
          Relation.Kind kind;
          if (stored) {
            kind = shadow ? Relation.Kind.SHADOW_TABLE : Relation.Kind.TABLE;
          } else {
            kind =
                row.getString(2).equals("view") ? Relation.Kind.VIEW : Relation.Kind.VIRTUAL_TABLE;
          }
          var draft =
              new RelationDraft(new QualifiedName(MAIN, name), kind, key.startsWith("sqlite_"));
          draft.definition = sql;
          List<Item> items = stored ? SqliteDefinition.items(sql) : List.of();
          items.forEach(item -> draft.checks.addAll(item.checks()));
          tables.put(key, new Table(draft, items, new TreeMap<>()));
          schemaRows.put(draft.name, row.getLong(5));
        });
  }

  private void readColumns() throws SQLException {
    // A lone INTEGER key is the rowid, and so never NULL, unless it needed an index.
    Set<String> indexedKeys =
        new HashSet<>(
            queries.cells(
                "SELECT t.name FROM main.sqlite_schema t, pragma_index_list(t.name, 'main') i"
                    + STORED_TABLES
                    + " AND i.origin = 'pk'"));
    eachPart(
        "SELECT t.name, "
            + COLUMNS
            + " FROM main.sqlite_schema t, pragma_table_xinfo(t.name, 'main') c"
            + STORED_TABLES,
        (table, row) -> addColumn(table, row, !indexedKeys.contains(table.draft().name.name())));
    for (Table table : tables.values()) {
      if (table.items().isEmpty()) {
        eachColumnOf(table.draft().name.name(), row -> addColumn(table, row, false));
      }
      table.draft().primaryKey = List.copyOf(table.keyColumns().values());
    }
  }

  /** Asked singly, as it fails for a broken view and for a virtual table without its module. */
  private boolean eachColumnOf(String name, Queries.RowHandler handler) throws SQLException {
    try {
      queries.each(
          "SELECT NULL, " + COLUMNS + " FROM pragma_table_xinfo(?, 'main') c",
          List.of(name),
          handler);
      return true;
    } catch (SQLException e) {
      if (e.getErrorCode() != SQLITE_ERROR) {
        throw e;
      }
      return false;
    }
  }

  private static void addColumn(Table table, ResultSet row, boolean keyIsRowid)
      throws SQLException {
    int number = row.getInt(2);
    String name = row.getString(3);
    int keyPosition = row.getInt(7);
    int hidden = row.getInt(8);
    Item item = number < table.items().size() ? table.items().get(number) : new Item("", List.of());
    if (keyPosition > 0) {
      table.keyColumns().put(keyPosition, name);
    }
    table
        .draft()
        .columns
        .put(
            number,
            new Column(
                name,
                0,
                row.getString(4),
                item.collation(),
                !row.getBoolean(5) && !(keyPosition > 0 && keyIsRowid),
                hidden == HIDDEN,
                row.getString(6),
                hidden > HIDDEN ? item.generatedBy().orElse(table.draft().definition) : null,
                null,
                List.of()));
  }

  private void readIndexes() throws SQLException {
    record Key(RelationDraft table, String name, boolean unique) {}
    Map<Key, Map<Integer, String>> indexes = new HashMap<>();
    eachPart(
        """
        SELECT t.name, i.name, i."unique" AND NOT i.partial, k.seqno, k.name
        FROM main.sqlite_schema t, pragma_index_list(t.name, 'main') i,
          pragma_index_info(i.name, 'main') k"""
            + STORED_TABLES
            + " AND i.origin <> 'pk'",
        (table, row) -> {
          var key = new Key(table.draft(), row.getString(2), row.getBoolean(3));
          int position = row.getInt(4);
          String column = row.getString(5);
          if (column == null) {
            column =
                SqliteDefinition.items(indexTexts.getOrDefault(key.name(), ""))
                    .get(position)
                    .text();
          }
          indexes.computeIfAbsent(key, absent -> new TreeMap<>()).put(position, column);
        });
    indexes.forEach(
        (key, columns) ->
            key.table()
                .indexes
                .add(new Index(key.name(), List.copyOf(columns.values()), key.unique())));
  }

  private void readForeignKeys() throws SQLException {
    record Key(RelationDraft table, int id, String target, boolean cascades) {}
    record Pair(String column, @Nullable String targetColumn) {}
    Map<Key, Map<Integer, Pair>> keys = new HashMap<>();
    eachPart(
        """
        SELECT t.name, k.id, k."table", k.seq, k."from", k."to",
          k.on_delete NOT IN ('NO ACTION', 'RESTRICT') OR k.on_update NOT IN ('NO ACTION', 'RESTRICT')
        FROM main.sqlite_schema t, pragma_foreign_key_list(t.name, 'main') k"""
            + STORED_TABLES,
        (table, row) ->
            keys.computeIfAbsent(
                    new Key(table.draft(), row.getInt(2), row.getString(3), row.getBoolean(7)),
                    absent -> new TreeMap<>())
                .put(row.getInt(4), new Pair(row.getString(5), row.getString(6))));
    keys.forEach(
        (key, pairs) -> {
          // SQLite accepts a key to a table or a column that does not exist; it joins nothing.
          Table target = tables.get(fold(key.target()));
          if (target == null) {
            return;
          }
          List<String> from = pairs.values().stream().map(Pair::column).toList();
          List<String> named =
              pairs.values().stream().map(Pair::targetColumn).filter(Objects::nonNull).toList();
          List<String> to =
              named.isEmpty() ? target.draft().primaryKey : stored(target.draft(), named);
          if (from.size() == to.size()) {
            key.table()
                .foreignKeys
                .add(new ForeignKey(from, target.draft().name, to, key.cascades()));
          }
        });
  }

  private static List<String> stored(RelationDraft table, List<String> names) {
    return names.stream()
        .flatMap(
            name ->
                table.columns.values().stream()
                    .map(Column::name)
                    .filter(column -> fold(column).equals(fold(name))))
        .toList();
  }
}
