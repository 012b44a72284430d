package dev.sqlveil.schema;

import dev.sqlveil.schema.Extensions.Routine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One read of the information_schema of MySQL or MariaDB: of all databases, or of one relation. */
final class MysqlReader {
  private static final Set<String> SYSTEM_SCHEMAS =
      Set.of("information_schema", "mysql", "performance_schema", "sys");

  /** Engines that keep a table's own rows. Any other may show the rows of something else. */
  private static final Set<String> STORAGE_ENGINES =
      Set.of(
          "innodb",
          "myisam",
          "aria",
          "memory",
          "csv",
          "archive",
          "blackhole",
          "rocksdb",
          "tokudb",
          "ndbcluster",
          "columnstore",
          "s3",
          "mroonga",
          "performance_schema");

  private static final Set<String> REMOTE_ENGINES = Set.of("federated", "spider", "connect");

  /** Overrides a session's sql_select_limit. */
  static final String ALL_ROWS = " LIMIT 9223372036854775807";

  /** Access to a table is denied; the table does not exist. */
  private static final Set<Integer> UNREADABLE = Set.of(1142, 1146);

  private final Queries queries;
  private final Server server;
  private final Map<QualifiedName, RelationDraft> relations = new HashMap<>();
  private final Set<String> partitioned = new HashSet<>();
  private String scope = "";
  private List<String> scopeValues = List.of();

  /**
   * @param collation the one that {@link Column#collation()} leaves unsaid
   */
  record Server(
      Dialect dialect, String version, String database, boolean caseSensitive, String collation) {
    static Server read(Queries queries, Dialect dialect) throws SQLException {
      List<String> cells =
          queries.cells(
              "SELECT VERSION(), DATABASE(), @@lower_case_table_names, @@collation_database LIMIT 1");
      return new Server(
          dialect,
          cells.get(0).replaceFirst("-.*", ""),
          Objects.requireNonNullElse(cells.get(1), ""),
          cells.get(2).equals("0"),
          cells.get(3));
    }
  }

  private interface PartHandler {
    void accept(RelationDraft relation, ResultSet row) throws SQLException;
  }

  private record KeyName(RelationDraft relation, String name) {}

  MysqlReader(Queries queries, Server server) {
    this.queries = queries;
    this.server = server;
  }

  Catalog readAll(Set<String> systemSchemas) throws SQLException {
    List<String> schemas =
        queries.cells("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA" + ALL_ROWS).stream()
            .filter(name -> !SYSTEM_SCHEMAS.contains(name) || systemSchemas.contains(name))
            .toList();
    scope = schemas.isEmpty() ? "FALSE" : "TABLE_SCHEMA IN " + markers(schemas.size());
    scopeValues = schemas;
    List<Relation> found = readRelations();
    return new Catalog(
        server.dialect(),
        server.version(),
        server.database(),
        server.database().isEmpty() ? List.of() : List.of(server.database()),
        server.caseSensitive(),
        found,
        new Extensions(readFunctions(), List.of(), List.of(), List.of()));
  }

  /** Its foreign keys name their targets as declared, not as stored. */
  Optional<Relation> readOne(QualifiedName name) throws SQLException {
    scope = "TABLE_SCHEMA = ? AND TABLE_NAME = ?";
    scopeValues = List.of(name.schema(), name.name());
    return readRelations().stream().filter(relation -> relation.name().equals(name)).findAny();
  }

  private static String markers(int count) {
    return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
  }

  /** Expressions and defaults are printed by the session's settings, so those are pinned. */
  private List<Relation> readRelations() throws SQLException {
    List<String> saved =
        queries.cells("SELECT @@sql_mode, @@sql_quote_show_create + 0, @@time_zone LIMIT 1");
    return queries.between(
        "SET SESSION sql_mode = 0, sql_quote_show_create = 1, time_zone = '+00:00'",
        "SET SESSION sql_mode = '%s', sql_quote_show_create = %s, time_zone = '%s'"
            .formatted(saved.get(0), saved.get(1), saved.get(2)),
        () -> {
          readTables();
          readColumns();
          readViews();
          readIndexes();
          readForeignKeys();
          readChecks();
          readPartitionKeys();
          return RelationDraft.finish(relations.values());
        });
  }

  private String select(String columns, String table) {
    return "SELECT TABLE_SCHEMA, TABLE_NAME, %s FROM %s WHERE %s".formatted(columns, table, scope);
  }

  private String selectConstraints(String columns, String table) {
    return select(columns, table).replace("TABLE_SCHEMA", "CONSTRAINT_SCHEMA");
  }

  private void eachPart(String sql, PartHandler handler) throws SQLException {
    eachPart(sql, scopeValues, handler);
  }

  private void eachPart(String sql, List<String> values, PartHandler handler) throws SQLException {
    queries.each(
        sql + ALL_ROWS,
        values,
        row -> {
          RelationDraft relation =
              relations.get(new QualifiedName(row.getString(1), row.getString(2)));
          if (relation != null) {
            handler.accept(relation, row);
          }
        });
  }

  private void readTables() throws SQLException {
    queries.each(
        select(
                "TABLE_TYPE, ENGINE, TABLE_COMMENT, TABLE_ROWS, CREATE_OPTIONS",
                "information_schema.TABLES")
            + " AND TABLE_TYPE NOT IN ('SEQUENCE', 'TEMPORARY')"
            + ALL_ROWS,
        scopeValues,
        row -> {
          var name = new QualifiedName(row.getString(1), row.getString(2));
          var relation =
              new RelationDraft(
                  name,
                  kind(row.getString(3), text(row, 4)),
                  SYSTEM_SCHEMAS.contains(name.schema()));
          // In place of a view's comment the engine says "VIEW", or what is wrong with it.
          if (relation.kind != Relation.Kind.VIEW) {
            relation.comment = emptyToNull(row.getString(5));
            relation.rowEstimate = row.getString(6) == null ? -1 : row.getLong(6);
          }
          if (text(row, 7).contains("partitioned")) {
            partitioned.add(name.name());
          }
          relations.put(name, relation);
        });
  }

  private static Relation.Kind kind(String type, String engine) {
    String storage = engine.toLowerCase(Locale.ROOT);
    if (type.equals("VIEW")) {
      return Relation.Kind.VIEW;
    }
    if (type.equals("SYSTEM VIEW") || STORAGE_ENGINES.contains(storage)) {
      return Relation.Kind.TABLE;
    }
    return REMOTE_ENGINES.contains(storage)
        ? Relation.Kind.FOREIGN_TABLE
        : Relation.Kind.VIRTUAL_TABLE;
  }

  private void readColumns() throws SQLException {
    Map<String, String> sharedTypes = new HashMap<>();
    eachPart(
        select(
            """
            ORDINAL_POSITION, COLUMN_NAME, COLUMN_TYPE, COLLATION_NAME, IS_NULLABLE, EXTRA,
            COLUMN_DEFAULT, GENERATION_EXPRESSION, COLUMN_COMMENT""",
            "information_schema.COLUMNS"),
        (relation, row) -> {
          String type = sharedTypes.computeIfAbsent(row.getString(5), same -> same);
          String collation = text(row, 6);
          String extra = text(row, 8);
          relation.columns.put(
              row.getInt(3),
              new Column(
                  row.getString(4),
                  0,
                  type,
                  collation.equals(server.collation()) ? "" : collation,
                  row.getString(7).equals("YES"),
                  extra.contains("INVISIBLE"),
                  relation.kind == Relation.Kind.VIEW
                      ? null
                      : MysqlText.defaultValue(server.dialect(), row.getString(9), type, extra),
                  emptyToNull(MysqlText.expression(server.dialect(), text(row, 10))),
                  emptyToNull(row.getString(11)),
                  MysqlText.enumValues(type)));
        });
  }

  private void readViews() throws SQLException {
    if (relations.values().stream().anyMatch(relation -> relation.kind == Relation.Kind.VIEW)) {
      eachPart(
          select("VIEW_DEFINITION", "information_schema.VIEWS"),
          (view, row) -> view.definition = emptyToNull(row.getString(3)));
    }
  }

  private void readIndexes() throws SQLException {
    Map<KeyName, Map<Integer, String>> parts = new HashMap<>();
    Set<KeyName> unique = new HashSet<>();
    String expression = server.dialect() == Dialect.MYSQL ? "EXPRESSION" : "NULL";
    eachPart(
        select(
            "INDEX_NAME, SEQ_IN_INDEX, NON_UNIQUE, COLUMN_NAME, " + expression,
            "information_schema.STATISTICS"),
        (relation, row) -> {
          var key = new KeyName(relation, row.getString(3));
          parts
              .computeIfAbsent(key, absent -> new TreeMap<>())
              .put(
                  row.getInt(4),
                  text(row, 6) + MysqlText.expression(server.dialect(), text(row, 7)));
          if (row.getInt(5) == 0) {
            unique.add(key);
          }
        });
    parts.forEach(
        (key, part) -> {
          List<String> columns = List.copyOf(part.values());
          if (key.name().equals("PRIMARY")) {
            key.relation().primaryKey = columns;
          } else {
            key.relation().indexes.add(new Index(key.name(), columns, unique.contains(key)));
          }
        });
  }

  private void readForeignKeys() throws SQLException {
    record Pair(String column, QualifiedName target, String targetColumn) {}
    Map<KeyName, TreeMap<Integer, Pair>> keys = new HashMap<>();
    eachPart(
        select(
                """
                CONSTRAINT_NAME, ORDINAL_POSITION, COLUMN_NAME, REFERENCED_TABLE_SCHEMA,
                REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME""",
                "information_schema.KEY_COLUMN_USAGE")
            + " AND REFERENCED_TABLE_NAME IS NOT NULL",
        (relation, row) -> {
          var target = new QualifiedName(row.getString(6), row.getString(7));
          keys.computeIfAbsent(new KeyName(relation, row.getString(3)), absent -> new TreeMap<>())
              .put(
                  row.getInt(4),
                  new Pair(
                      stored(relation, row.getString(5)),
                      target,
                      stored(relations.get(target), row.getString(8))));
        });
    Set<KeyName> restricting = keys.isEmpty() ? Set.of() : readRestrictingKeys();
    keys.forEach(
        (key, pairs) ->
            key.relation()
                .foreignKeys
                .add(
                    new ForeignKey(
                        pairs.values().stream().map(Pair::column).toList(),
                        pairs.firstEntry().getValue().target(),
                        pairs.values().stream().map(Pair::targetColumn).toList(),
                        !restricting.contains(key))));
  }

  /** The keys known not to cascade. MariaDB shows no actions to a login with SELECT alone. */
  private Set<KeyName> readRestrictingKeys() throws SQLException {
    Set<KeyName> restricting = new HashSet<>();
    eachPart(
        selectConstraints("CONSTRAINT_NAME", "information_schema.REFERENTIAL_CONSTRAINTS")
            + " AND DELETE_RULE IN ('NO ACTION', 'RESTRICT')"
            + " AND UPDATE_RULE IN ('NO ACTION', 'RESTRICT')",
        (relation, row) -> restricting.add(new KeyName(relation, row.getString(3))));
    return restricting;
  }

  /** A key may spell a column in another case than its table does. */
  private static String stored(@Nullable RelationDraft relation, String column) {
    return relation == null
        ? column
        : relation.columns.values().stream()
            .map(Column::name)
            .filter(column::equalsIgnoreCase)
            .findFirst()
            .orElse(column);
  }

  private void readChecks() throws SQLException {
    String sql =
        server.dialect() == Dialect.MYSQL
            ? select(
                    "CHECK_CLAUSE",
                    """
                    information_schema.TABLE_CONSTRAINTS
                    JOIN information_schema.CHECK_CONSTRAINTS USING (CONSTRAINT_SCHEMA, CONSTRAINT_NAME)""")
                + " AND CONSTRAINT_TYPE = 'CHECK'"
            : selectConstraints("CHECK_CLAUSE", "information_schema.CHECK_CONSTRAINTS");
    eachPart(
        sql,
        (relation, row) ->
            relation.checks.add(MysqlText.expression(server.dialect(), text(row, 3))));
  }

  /**
   * MariaDB opens every table that it is asked about, so it is asked only about those marked as
   * partitioned. MySQL does not mark one that is partitioned by {@code KEY ()}.
   */
  private void readPartitionKeys() throws SQLException {
    String condition = " AND PARTITION_ORDINAL_POSITION = 1";
    List<String> values = new ArrayList<>(scopeValues);
    if (server.dialect() == Dialect.MARIADB) {
      if (partitioned.isEmpty()) {
        return;
      }
      condition += " AND TABLE_NAME IN " + markers(partitioned.size());
      values.addAll(partitioned);
    }
    eachPart(
        select(
                "PARTITION_METHOD, PARTITION_EXPRESSION, SUBPARTITION_METHOD, SUBPARTITION_EXPRESSION",
                "information_schema.PARTITIONS")
            + condition,
        values,
        (relation, row) ->
            relation.partitionKey =
                partitionKey(relation, row, 3)
                    + (row.getString(5) == null ? "" : ", " + partitionKey(relation, row, 5)));
  }

  /** {@code PARTITION BY KEY ()} hashes the primary key, or else a unique one. */
  private String partitionKey(RelationDraft relation, ResultSet row, int column)
      throws SQLException {
    String key = text(row, column + 1);
    if (key.isEmpty()) {
      List<String> columns =
          relation.primaryKey.isEmpty()
              ? relation.indexes.stream()
                  .filter(Index::unique)
                  .flatMap(index -> index.columns().stream())
                  .sorted()
                  .toList()
              : relation.primaryKey;
      key = columns.stream().map(server.dialect()::quote).collect(Collectors.joining(","));
    }
    return row.getString(column) + " (" + key + ")";
  }

  /** Stored functions, and loadable ones, which belong to no database. */
  private List<Routine> readFunctions() throws SQLException {
    Set<QualifiedName> aggregates = new HashSet<>();
    if (server.dialect() == Dialect.MARIADB) {
      eachIfReadable(
          "SELECT db, name FROM mysql.proc WHERE aggregate = 'GROUP'",
          row -> aggregates.add(new QualifiedName(row.getString(1), row.getString(2))));
    }
    List<Routine> routines = new ArrayList<>();
    queries.each(
        "SELECT ROUTINE_SCHEMA, ROUTINE_NAME FROM information_schema.ROUTINES"
            + " WHERE ROUTINE_TYPE = 'FUNCTION'"
            + ALL_ROWS,
        row -> {
          var name = new QualifiedName(row.getString(1), row.getString(2));
          if (!name.schema().equals("sys")) {
            routines.add(routine(name, "sql", aggregates.contains(name)));
          }
        });
    eachIfReadable(
        "SELECT name, type = 'aggregate' FROM mysql.func",
        row ->
            routines.add(routine(new QualifiedName("", row.getString(1)), "c", row.getBoolean(2))));
    routines.sort(Comparator.comparing(Routine::name, RelationDraft.NAME_ORDER));
    return routines;
  }

  private static Routine routine(QualifiedName name, String language, boolean aggregate) {
    return new Routine(name, language, Extensions.Volatility.VOLATILE, false, aggregate, false);
  }

  private void eachIfReadable(String sql, Queries.RowHandler handler) throws SQLException {
    try {
      queries.each(sql + ALL_ROWS, handler);
    } catch (SQLException e) {
      if (!UNREADABLE.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  private static String text(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getString(column), "");
  }

  private static @Nullable String emptyToNull(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }
}
