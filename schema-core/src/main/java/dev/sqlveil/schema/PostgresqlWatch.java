package dev.sqlveil.schema;

import static dev.sqlveil.schema.PostgresqlSql.FIRST_USER_OID;
import static dev.sqlveil.schema.PostgresqlSql.qualified;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A PostgreSQL catalog, with the row versions that it was read under. */
final class PostgresqlWatch implements WatchedCatalog {
  private static final int ATTEMPTS = 3;

  /**
   * How the engine prints expressions. Local to the transaction, so a pooler cannot mix them up.
   */
  private static final String SETTINGS =
      """
      SET LOCAL standard_conforming_strings = on; SET LOCAL quote_all_identifiers = off;
      SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output = hex;
      SET LOCAL jit = off
      """;

  private static final int REMEMBERED_FINGERPRINTS = 1000;
  private static final String WHOLE_SCHEMA = wholeSchemaQuery();

  private final Set<String> systemSchemas;
  private final String version;
  private final PostgresqlStamps stamps;
  private final Catalog catalog;
  private final boolean complete;
  private final Map<QualifiedName, PostgresqlReader.Oids> oids;
  private final Map<QualifiedName, List<QualifiedName>> parents = new HashMap<>();
  private final Map<QualifiedName, List<QualifiedName>> children = new HashMap<>();
  private final String readAt;

  /** Kept because each learns when it last matched, and many queries read the same tables. */
  private final Map<List<Set<?>>, Fingerprint> fingerprints = new ConcurrentHashMap<>();

  private volatile String unchangedAt;

  /** Versions come first: a change during the read then shows as a mismatch, never as a match. */
  private PostgresqlWatch(Queries queries, Set<String> systemSchemas) throws SQLException {
    this.systemSchemas = systemSchemas;
    queries.execute(SETTINGS);
    readAt = PostgresqlMoment.ifTelling(queries.cell(PostgresqlMoment.QUERY));
    unchangedAt = readAt;
    version = version(queries);
    stamps = PostgresqlStamps.read(queries);
    var reader = new PostgresqlReader(queries, systemSchemas);
    catalog = reader.read();
    complete = reader.complete();
    oids = reader.oids();
    for (Relation relation : catalog.relations()) {
      for (QualifiedName parent : relation.parents()) {
        parents.put(relation.name(), relation.parents());
        // A leaf partition has no columns or children of its own, and there may be thousands.
        if (!relation.partition() || relation.partitionKey() != null) {
          children.computeIfAbsent(parent, key -> new ArrayList<>()).add(relation.name());
        }
      }
    }
  }

  static WatchedCatalog read(Connection connection, Set<String> systemSchemas) throws SQLException {
    var queries = new Queries(connection);
    Queries.Work<WatchedCatalog> read = () -> new PostgresqlWatch(queries, systemSchemas);
    for (int attempt = 1; ; attempt++) {
      try {
        return connection.getAutoCommit() ? inOwnTransaction(queries, read) : queries.undone(read);
      } catch (SQLException e) {
        if (attempt == ATTEMPTS || !PostgresqlPrinter.isConcurrentChange(e)) {
          throw e;
        }
      }
    }
  }

  /** The driver fetches in pieces only with autocommit off. */
  @SuppressWarnings("try")
  private static <T> T inOwnTransaction(Queries queries, Queries.Work<T> work) throws SQLException {
    queries.connection().setAutoCommit(false);
    try (Queries.Cleanup restore = () -> queries.connection().setAutoCommit(true)) {
      return queries.between(
          "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", "ROLLBACK", work);
    }
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public String version() {
    return complete ? version : version + "-partial";
  }

  private static String version(Queries queries) throws SQLException {
    return Digest.of(queries.cells(WHOLE_SCHEMA).stream());
  }

  @Override
  public Fingerprint fingerprint(Set<QualifiedName> relations, Set<String> functions) {
    Fingerprint known = fingerprints.get(List.of(relations, functions));
    if (known != null) {
      return known;
    }
    if (fingerprints.size() >= REMEMBERED_FINGERPRINTS) {
      fingerprints.clear();
    }
    return fingerprints.computeIfAbsent(
        List.of(Set.copyOf(relations), Set.copyOf(functions)),
        key -> newFingerprint(relations, functions));
  }

  /** Masks and denials follow inheritance, so the relations above and below count too. */
  private Fingerprint newFingerprint(Set<QualifiedName> relations, Set<String> functions) {
    List<PostgresqlReader.Oids> family =
        reach(reach(relations, children), parents).stream()
            .map(name -> RelationDraft.known(oids, name))
            .toList();
    return new PostgresqlFingerprint(stamps.of(family, functions), readAt);
  }

  private static Set<QualifiedName> reach(
      Set<QualifiedName> start, Map<QualifiedName, List<QualifiedName>> links) {
    Set<QualifiedName> reached = new HashSet<>();
    for (Deque<QualifiedName> open = new ArrayDeque<>(start); !open.isEmpty(); ) {
      QualifiedName name = open.pop();
      if (reached.add(name)) {
        open.addAll(links.getOrDefault(name, List.of()));
      }
    }
    return reached;
  }

  @Override
  public WatchedCatalog refreshed(Connection connection) throws SQLException {
    var queries = new Queries(connection);
    String now = queries.cell(PostgresqlMoment.QUERY);
    if (complete && (now.equals(unchangedAt) || version(queries).equals(version))) {
      unchangedAt = PostgresqlMoment.ifTelling(now);
      return this;
    }
    return read(connection, systemSchemas);
  }

  /** Sums the row versions of all that the reader looks at, except for temporary objects. */
  private static String wholeSchemaQuery() {
    Stream<String> ofRelations =
        Stream.of(
                "pg_attribute WHERE attnum > 0 AND attrelid",
                "pg_attrdef WHERE adrelid",
                "pg_constraint WHERE conrelid",
                "pg_index WHERE indrelid",
                "pg_inherits WHERE inhrelid",
                "pg_rewrite WHERE ev_class",
                "pg_description WHERE objoid",
                "pg_type WHERE typrelid <> 0 AND typrelid")
            .map(rows -> rows + " = ANY (SELECT oid FROM lasting) IS TRUE");
    Stream<String> others =
        Stream.of(
            "pg_namespace WHERE oid = ANY (SELECT oid FROM schemas)",
            "pg_type WHERE typrelid = 0 AND typnamespace = ANY (SELECT oid FROM schemas) IS TRUE",
            "pg_proc WHERE oid >= ADDED AND pronamespace = ANY (SELECT oid FROM schemas) IS TRUE",
            "pg_operator WHERE oid >= ADDED",
            "pg_cast WHERE oid >= ADDED",
            "pg_constraint WHERE conrelid = 0",
            "pg_enum");
    String sums =
        Stream.concat(ofRelations, others)
            .map(rows -> "(SELECT sum(hashtextextended(xmin::text, 0)) FROM " + rows + ")")
            .collect(Collectors.joining(", "));
    // IS TRUE makes each test a hashed lookup instead of a join, whose plan depends on statistics.
    return qualified(
            """
            WITH schemas AS (SELECT oid, nspname FROM pg_namespace
                WHERE NOT nspname ~ '^(pg)_(temp_|toast)'),
              lasting AS (SELECT oid FROM pg_class
                WHERE oid >= ADDED AND relpersistence <> 't' AND relkind = ANY ('{r,p,v,m,f,c}'))
            SELECT current_database(), current_setting('server_version'),
              ARRAY(SELECT s FROM unnest(current_schemas(true)) s
                WHERE s = ANY (SELECT nspname FROM schemas) IS TRUE)::text,
            """
                + sums)
        .replace("ADDED", String.valueOf(FIRST_USER_OID));
  }
}
