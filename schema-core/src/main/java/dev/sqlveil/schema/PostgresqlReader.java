package dev.sqlveil.schema;

import static dev.sqlveil.schema.PostgresqlSql.FIRST_USER_OID;
import static dev.sqlveil.schema.PostgresqlSql.oidArray;
import static dev.sqlveil.schema.PostgresqlSql.qualified;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One read of PostgreSQL's catalogs, inside a transaction. They are joined here and not in SQL,
 * because their statistics are often stale and a bad plan is quadratic.
 */
final class PostgresqlReader {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private final Queries queries;
  private final Set<String> systemSchemas;
  private final PostgresqlPrinter printer;
  private final Map<Long, String> schemas = new HashMap<>();
  private final Map<Long, RelationDraft> relations = new HashMap<>();
  private final Map<QualifiedName, Oids> oids = new HashMap<>();
  private String relationOids = "'{}'";

  /** The catalog rows that give a relation its name. */
  record Oids(long relation, long rowType, long schema) {}

  /** A column, or with number 0 the relation itself. */
  private record Place(long relation, int number) {}

  private interface PartHandler {
    void accept(RelationDraft relation, ResultSet row) throws SQLException;
  }

  PostgresqlReader(Queries queries, Set<String> systemSchemas) {
    this.queries = queries;
    this.systemSchemas = systemSchemas;
    this.printer = new PostgresqlPrinter(queries);
  }

  Catalog read() throws SQLException {
    queries.each(
        qualified(
            "SELECT oid, nspname FROM pg_namespace WHERE NOT nspname ~ '^(pg)_(temp_|toast)'"),
        row -> schemas.put(row.getLong(1), row.getString(2)));
    List<String> searchPath =
        queries.cells(qualified("SELECT unnest(current_schemas(true))")).stream()
            .filter(schemas::containsValue)
            .toList();
    List<String> server =
        queries.cells(
            qualified(
                "SELECT split_part(current_setting('server_version'), ' ', 1), current_database()"));
    var extensions = new PostgresqlExtensions(queries, schemas);
    Extensions added = extensions.read();
    readRelations();
    readColumns(extensions);
    readIndexes();
    readConstraints();
    readParents();
    readViews();
    return new Catalog(
        Dialect.POSTGRESQL,
        server.get(0),
        server.get(1),
        searchPath,
        true,
        RelationDraft.finish(relations.values()),
        added);
  }

  Map<QualifiedName, Oids> oids() {
    return oids;
  }

  /** False if a lock or a concurrent change kept some text from being read. */
  boolean complete() {
    return printer.complete();
  }

  private void readRelations() throws SQLException {
    queries.each(
        qualified(
            """
            SELECT oid, relnamespace, relname, relkind, reltype, relispartition, reltuples::int8,
              CASE WHEN relkind = 'p' THEN pg_get_partkeydef(oid) END
            FROM pg_class WHERE relkind = ANY ('{r,p,v,m,f}') AND relpersistence <> 't'
            """),
        row -> {
          String schema = schemas.get(row.getLong(2));
          if (schema == null || !isOpen(schema)) {
            return;
          }
          long oid = row.getLong(1);
          var name = new QualifiedName(schema, row.getString(3));
          var relation = new RelationDraft(name, kind(row.getString(4)), oid < FIRST_USER_OID);
          relation.id = oid;
          relation.partition = row.getBoolean(6);
          relation.rowEstimate = relation.kind == Relation.Kind.VIEW ? -1 : row.getLong(7);
          relation.partitionKey = row.getString(8);
          relations.put(oid, relation);
          oids.put(name, new Oids(oid, row.getLong(5), row.getLong(2)));
        });
    relationOids = oidArray(relations.keySet().stream().sorted().toList());
  }

  private boolean isOpen(String schema) {
    return systemSchemas.contains(schema)
        || !(schema.startsWith("pg_") || schema.equals("information_schema"));
  }

  private static Relation.Kind kind(String relkind) {
    return switch (relkind) {
      case "v" -> Relation.Kind.VIEW;
      case "m" -> Relation.Kind.MATERIALIZED_VIEW;
      case "f" -> Relation.Kind.FOREIGN_TABLE;
      default -> Relation.Kind.TABLE;
    };
  }

  /** Runs a query whose {@code %s} takes the relations' oids and whose first column is one. */
  private void eachPart(String sql, PartHandler handler) throws SQLException {
    queries.each(
        qualified(sql).formatted(relationOids),
        row -> {
          RelationDraft relation = relations.get(row.getLong(1));
          if (relation != null) {
            handler.accept(relation, row);
          }
        });
  }

  private void readColumns(PostgresqlExtensions extensions) throws SQLException {
    Map<Place, String> comments = new HashMap<>();
    eachPart(
        """
        SELECT objoid, objsubid, description FROM pg_description
        WHERE objoid = ANY (%s) AND classoid = 'pg_catalog.pg_class'::regclass
        """,
        (relation, row) -> comments.put(new Place(relation.id, row.getInt(2)), row.getString(3)));
    relations.values().forEach(each -> each.comment = comments.get(new Place(each.id, 0)));

    // Printing locks the table that it is given, and only an expression over columns needs one.
    Map<Place, String> expressions = new HashMap<>();
    eachPart(
        """
        SELECT adrelid, adnum,
          pg_get_expr(adbin, CASE WHEN strpos(adbin::text, '{VAR ') > 0 THEN adrelid ELSE 0 END)
        FROM pg_attrdef WHERE adrelid = ANY (%s)
        """,
        (relation, row) ->
            expressions.put(new Place(relation.id, row.getInt(2)), row.getString(3)));

    Map<String, String> sharedTypes = new HashMap<>();
    eachPart(
        """
        SELECT attrelid, attnum, attname, format_type(atttypid, atttypmod), atttypid, attnotnull,
          attgenerated <> '',
          CASE WHEN attcollation <> ALL ('{0,100}') THEN
            (SELECT collname::text FROM pg_collation c WHERE c.oid = attcollation) ELSE '' END
        FROM pg_attribute WHERE attrelid = ANY (%s) AND attnum > 0 AND NOT attisdropped
        """,
        (relation, row) -> {
          var place = new Place(relation.id, row.getInt(2));
          boolean generated = row.getBoolean(7);
          relation.columns.put(
              place.number(),
              new Column(
                  row.getString(3),
                  place.number(),
                  sharedTypes.computeIfAbsent(row.getString(4), type -> type),
                  row.getString(8),
                  !row.getBoolean(6),
                  false,
                  generated ? null : expressions.get(place),
                  generated ? expressions.get(place) : null,
                  comments.get(place),
                  extensions.enumValues(row.getLong(5))));
        });
  }

  private void readIndexes() throws SQLException {
    record OnExpressions(RelationDraft relation, String name, boolean unique) {}
    Map<Long, OnExpressions> unprinted = new HashMap<>();
    eachPart(
        """
        SELECT indrelid, indexrelid, (SELECT relname FROM pg_class c WHERE c.oid = indexrelid),
          indkey::text, indnkeyatts, indisprimary, indisunique AND indpred IS NULL,
          indexprs IS NOT NULL
        FROM pg_index WHERE indrelid = ANY (%s) AND indisvalid
        """,
        (relation, row) -> {
          List<String> columns =
              columnNames(relation, row.getString(4)).stream().limit(row.getInt(5)).toList();
          if (row.getBoolean(6)) {
            relation.primaryKey = columns;
          } else if (row.getBoolean(8)) {
            unprinted.put(
                row.getLong(2), new OnExpressions(relation, row.getString(3), row.getBoolean(7)));
          } else {
            relation.indexes.add(new Index(row.getString(3), columns, row.getBoolean(7)));
          }
        });
    printer.print(
        """
        SELECT indexrelid, ARRAY(
          SELECT COALESCE(
            (SELECT attname::text FROM pg_attribute WHERE attrelid = indrelid AND attnum = indkey[n]),
            pg_get_indexdef(indexrelid, int4pl(n, 1), true), '')
          FROM generate_series(0, int4mi(indnkeyatts, 1)) AS n)
        FROM pg_index WHERE indexrelid = ANY (%s)
        """,
        unprinted,
        (index, row) -> {
          List<String> columns = List.of((String[]) row.getArray(2).getArray());
          index.relation().indexes.add(new Index(index.name(), columns, index.unique()));
        });
  }

  private void readConstraints() throws SQLException {
    Map<Long, RelationDraft> checks = new HashMap<>();
    // A key to a partitioned table has a copy for each partition of the target; those are left out.
    eachPart(
        """
        SELECT conrelid, oid, confrelid, conkey::text, confkey::text,
          confdeltype = ANY ('{c,n,d}') OR confupdtype = ANY ('{c,n,d}')
        FROM pg_constraint k
        WHERE conrelid = ANY (%s) AND contype = ANY ('{c,f}') AND (conparentid = 0
          OR conrelid <> (SELECT p.conrelid FROM pg_constraint p WHERE p.oid = k.conparentid))
        """,
        (relation, row) -> {
          RelationDraft target = relations.get(row.getLong(3));
          if (row.getLong(3) == 0) {
            checks.put(row.getLong(2), relation);
          } else if (target != null) {
            List<String> from = columnNames(relation, row.getString(4));
            List<String> to = columnNames(target, row.getString(5));
            if (from.size() == to.size()) {
              relation.foreignKeys.add(new ForeignKey(from, target.name, to, row.getBoolean(6)));
            }
          }
        });
    printer.print(
        "SELECT oid, pg_get_expr(conbin, conrelid, true) FROM pg_constraint WHERE oid = ANY (%s)",
        checks, (relation, row) -> relation.checks.add(row.getString(2)));
  }

  /** Leaves out an expression's place, and a column that is newer than this read. */
  private static List<String> columnNames(RelationDraft relation, String numbers) {
    List<String> names = new ArrayList<>();
    for (var number = NUMBER.matcher(numbers); number.find(); ) {
      Column column = relation.columns.get(Integer.valueOf(number.group()));
      if (column != null) {
        names.add(column.name());
      }
    }
    return names;
  }

  private void readParents() throws SQLException {
    eachPart(
        "SELECT inhrelid, inhparent FROM pg_inherits WHERE inhrelid = ANY (%s) ORDER BY inhseqno",
        (relation, row) -> {
          RelationDraft parent = relations.get(row.getLong(2));
          if (parent != null) {
            relation.parents.add(parent.name);
          }
        });
  }

  private void readViews() throws SQLException {
    Map<Long, RelationDraft> views = new HashMap<>(relations);
    views
        .values()
        .removeIf(
            each ->
                each.kind != Relation.Kind.VIEW && each.kind != Relation.Kind.MATERIALIZED_VIEW);
    // Not "pretty": only the fully parenthesised form is sure to mean the same when parsed again.
    printer.print(
        "SELECT oid, pg_get_viewdef(oid) FROM pg_class WHERE oid = ANY (%s)",
        views, (view, row) -> view.definition = row.getString(2).strip());
  }
}
