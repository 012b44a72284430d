package dev.sqlveil.schema;

import dev.sqlveil.schema.Extensions.Operator;
import dev.sqlveil.schema.Extensions.Routine;
import dev.sqlveil.schema.Extensions.UserType;
import dev.sqlveil.schema.Extensions.Volatility;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One read of a DuckDB connection's current database, without its nested schemas. Functions are
 * qualified, because a macro may take the name of any.
 */
final class DuckdbReader {
  private static final String MAIN = "main";
  private static final String HERE = "database_name = system.main.current_database()";
  private static final String RELATIONS =
      """
      FROM (SELECT database_name, schema_oid, schema_name, table_oid AS oid, table_name AS name,
          internal, comment, NULL AS sql, estimated_size FROM system.main.duckdb_tables()
        UNION ALL SELECT database_name, schema_oid, schema_name, view_oid, view_name,
          internal, comment, sql, -1 FROM system.main.duckdb_views())
      WHERE schema_oid IN (SELECT oid FROM system.main.duckdb_schemas() WHERE parent_schema IS NULL)
      """;

  private static final Pattern ENUM = Pattern.compile("(?s)ENUM\\(.*\\)");
  private static final Pattern LITERAL = Pattern.compile("'((?:[^']++|'')*+)'");
  private static final Pattern OPERATOR = Pattern.compile("[-+*/<>=~!@#%^&|`?]+");

  /** One key of an index, in a list as the engine prints it: {@code [id, '("a, b" + 1)']}. */
  private static final Pattern INDEX_KEY =
      Pattern.compile("(?s)'((?:[^'\\\\]++|\\\\.)*+)'|([^\\[\\], ][^\\],]*+)");

  private final Queries queries;
  private final Set<String> systemSchemas;
  private final Map<Long, RelationDraft> drafts = new HashMap<>();

  private interface PartHandler {
    void accept(RelationDraft relation, ResultSet row) throws SQLException;
  }

  DuckdbReader(Queries queries, Set<String> systemSchemas) {
    this.queries = queries;
    this.systemSchemas = systemSchemas;
  }

  /** No system schema is read for files: those hold their paths. */
  Catalog ofFiles(List<Relation> tables) throws SQLException {
    Catalog engine = catalog(tables, Extensions.NONE);
    return new Catalog(
        Dialect.DUCKDB, engine.version(), "", List.of(MAIN), false, tables, Extensions.NONE);
  }

  /** The engine lists a view's columns as of its last use, though {@code *} may mean others now. */
  void bindViews() throws SQLException {
    List<String> names = new ArrayList<>();
    queries.each(
        "SELECT schema_name, name, sql " + RELATIONS + " AND sql IS NOT NULL AND " + HERE,
        row -> {
          // Binding a view over a URL would fetch it.
          if (!row.getString(3).contains("://")) {
            names.add(quote(row.getString(1)) + "." + quote(row.getString(2)));
          }
        });
    for (String name : names) {
      try {
        queries.execute("DESCRIBE " + name);
      } catch (SQLException broken) {
        // The view keeps the columns that it had.
      }
    }
  }

  private static String quote(String name) {
    return Dialect.DUCKDB.quote(name);
  }

  Catalog read() throws SQLException {
    readRelations();
    readColumns();
    readConstraints();
    eachPart(
        "SELECT table_oid, index_name, expressions, is_unique FROM system.main.duckdb_indexes()",
        (table, row) ->
            table.indexes.add(
                new Index(row.getString(2), indexKeys(row.getString(3)), row.getBoolean(4))));
    return catalog(RelationDraft.finish(drafts.values()), extensions());
  }

  private Catalog catalog(List<Relation> relations, Extensions extensions) throws SQLException {
    List<String> facts =
        queries.cells(
            "SELECT library_version, system.main.current_database()"
                + " FROM system.main.pragma_version()");
    List<String> searchPath = new ArrayList<>();
    queries.each(
        "SELECT system.main.current_schemas(false)", row -> searchPath.addAll(texts(row, 1)));
    searchPath.add(MAIN);
    return new Catalog(
        Dialect.DUCKDB,
        facts.get(0).replaceFirst("^v", ""),
        facts.get(1),
        searchPath.stream().distinct().toList(),
        false,
        relations,
        extensions);
  }

  private void readRelations() throws SQLException {
    queries.each(
        "SELECT oid, schema_name, name, internal, comment, sql, estimated_size "
            + RELATIONS
            + " AND (database_name = 'system' AND schema_name <> 'main' OR "
            + HERE
            + " AND NOT internal)",
        row -> {
          var name = new QualifiedName(row.getString(2), row.getString(3));
          boolean system = row.getBoolean(4);
          if (system && !systemSchemas.contains(name.schema())) {
            return;
          }
          String sql = row.getString(6);
          var draft =
              new RelationDraft(
                  name, sql == null ? Relation.Kind.TABLE : Relation.Kind.VIEW, system);
          draft.comment = row.getString(5);
          draft.definition = sql;
          draft.rowEstimate = row.getLong(7);
          drafts.put(row.getLong(1), draft);
        });
  }

  private void eachPart(String sql, PartHandler handler) throws SQLException {
    queries.each(
        sql,
        row -> {
          RelationDraft relation = drafts.get(row.getLong(1));
          if (relation != null) {
            handler.accept(relation, row);
          }
        });
  }

  private void readColumns() throws SQLException {
    eachPart(
        """
        SELECT table_oid, column_index, column_name, data_type, is_nullable, column_default,
          generation_expression, comment
        FROM system.main.duckdb_columns() WHERE column_name IS NOT NULL""",
        (relation, row) -> {
          String type = row.getString(4);
          String generatedBy = row.getString(7);
          // The engine casts the owner's expression to the column's type.
          String cast = " AS " + type + ")";
          if (generatedBy != null
              && generatedBy.startsWith("CAST(")
              && generatedBy.endsWith(cast)) {
            generatedBy =
                generatedBy.substring("CAST(".length(), generatedBy.length() - cast.length());
          }
          relation.columns.put(
              row.getInt(2),
              new Column(
                  row.getString(3),
                  0,
                  type,
                  "",
                  row.getBoolean(5),
                  false,
                  generatedBy == null ? row.getString(6) : null,
                  generatedBy,
                  row.getString(8),
                  enumValues(type)));
        });
  }

  private static List<String> enumValues(String type) {
    return ENUM.matcher(type).matches()
        ? LITERAL.matcher(type).results().map(label -> label.group(1).replace("''", "'")).toList()
        : List.of();
  }

  private void readConstraints() throws SQLException {
    eachPart(
        """
        SELECT table_oid, constraint_type, constraint_name, constraint_column_names, expression,
          referenced_table, referenced_column_names
        FROM system.main.duckdb_constraints() WHERE constraint_type <> 'NOT NULL'""",
        (table, row) -> {
          List<String> columns = stored(table, texts(row, 4));
          switch (row.getString(2)) {
            case "PRIMARY KEY" -> table.primaryKey = columns;
            case "UNIQUE" -> table.indexes.add(new Index(row.getString(3), columns, true));
            case "CHECK" -> table.checks.add(row.getString(5));
            case "FOREIGN KEY" -> addForeignKey(table, columns, row.getString(6), texts(row, 7));
            default -> {}
          }
        });
  }

  /** A key never leaves its schema, nor cascades. It keeps its names in the case that was typed. */
  private void addForeignKey(
      RelationDraft table, List<String> columns, String targetName, List<String> targetColumns) {
    for (RelationDraft target : drafts.values()) {
      if (target.name.schema().equals(table.name.schema())
          && target.name.name().equalsIgnoreCase(targetName)) {
        table.foreignKeys.add(new ForeignKey(columns, target.name, stored(target, targetColumns)));
      }
    }
  }

  private static List<String> stored(RelationDraft table, List<String> typed) {
    List<String> names = table.columns.values().stream().map(Column::name).toList();
    return typed.stream()
        .map(
            name ->
                names.contains(name)
                    ? name
                    : names.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name))
        .toList();
  }

  private static List<String> indexKeys(String printed) {
    return INDEX_KEY
        .matcher(printed)
        .results()
        .map(key -> key.group(1) == null ? key.group(2) : key.group(1).replaceAll("\\\\(.)", "$1"))
        .map(
            key ->
                key.matches("\"([^\"]|\"\")++\"")
                    ? key.substring(1, key.length() - 1).replace("\"\"", "\"")
                    : key)
        .toList();
  }

  private static List<String> texts(ResultSet row, int index) throws SQLException {
    return Arrays.stream((Object[]) row.getArray(index).getArray()).map(String::valueOf).toList();
  }

  /** Of every database: temporary macros, and those on the search path, apply as well. */
  private Extensions extensions() throws SQLException {
    List<Routine> routines = new ArrayList<>();
    List<Operator> operators = new ArrayList<>();
    queries.each(
        """
        SELECT DISTINCT schema_name, function_name, function_type
        FROM system.main.duckdb_functions() WHERE NOT internal ORDER BY ALL""",
        row -> {
          var name = new QualifiedName(row.getString(1), row.getString(2));
          String kind = row.getString(3);
          var routine =
              new Routine(
                  name,
                  "sql",
                  Volatility.VOLATILE,
                  false,
                  kind.equals("aggregate"),
                  kind.startsWith("table"));
          routines.add(routine);
          if (OPERATOR.matcher(name.name()).matches()) {
            operators.add(new Operator(name, "ANY", "ANY", routine));
          }
        });
    List<UserType> types = new ArrayList<>();
    queries.each(
        "SELECT DISTINCT schema_name, type_name FROM system.main.duckdb_types() WHERE NOT internal"
            + " ORDER BY ALL",
        row -> {
          var name = new QualifiedName(row.getString(1), row.getString(2));
          types.add(new UserType(name, name.name(), null, List.of(), List.of()));
        });
    return new Extensions(routines, operators, List.of(), types);
  }
}
