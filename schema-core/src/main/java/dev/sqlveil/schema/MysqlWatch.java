package dev.sqlveil.schema;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A MySQL or MariaDB catalog. These engines keep no version of a definition, so the catalog itself
 * is what is expected, and cannot be out of step with it.
 */
final class MysqlWatch implements WatchedCatalog {
  private static final Pattern NEXT_ID =
      Pattern.compile("^(\\) ENGINE=\\w+) AUTO_INCREMENT=\\d+", Pattern.MULTILINE);

  /** How often the server has begun each kind of statement that can change what a login sees. */
  private static final String DDL_COUNTS =
      """
      SHOW GLOBAL STATUS WHERE Variable_name REGEXP
        '^Com_((create|alter|drop|rename)_(table|view|index|db|function|udf)|grant|revoke)'
      """;

  /** A statement is counted when it begins, so a long one can end without the counts moving. */
  private static final Duration COUNTS_TRUSTED_FOR = Duration.ofMinutes(1);

  private final MysqlReader.Server server;
  private final Set<String> systemSchemas;
  private final Catalog catalog;
  private final Map<QualifiedName, Relation> relations = new HashMap<>();

  /** For each relation, a SHOW CREATE text that was found to agree with the catalog. */
  private final Map<QualifiedName, String> confirmed = new ConcurrentHashMap<>();

  private volatile Comparison last;

  /**
   * A full read that found this catalog.
   *
   * @param settled whether the read before it saw the same counts
   */
  private record Comparison(List<String> counts, boolean settled, long nanoTime) {}

  private MysqlWatch(Queries queries, Dialect dialect, Set<String> systemSchemas)
      throws SQLException {
    this.systemSchemas = systemSchemas;
    last = new Comparison(queries.cells(DDL_COUNTS), false, System.nanoTime());
    server = MysqlReader.Server.read(queries, dialect);
    catalog = new MysqlReader(queries, server).readAll(systemSchemas);
    catalog.relations().forEach(relation -> relations.put(relation.name(), relation));
  }

  static WatchedCatalog read(Connection connection, Dialect dialect, Set<String> systemSchemas)
      throws SQLException {
    return new MysqlWatch(new Queries(connection), dialect, systemSchemas);
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public String version() {
    return Digest.of(
        Stream.concat(
            Stream.of(server, catalog.extensions()),
            catalog.relations().stream()
                .map(
                    each ->
                        Arrays.asList(each.name(), shape(each), each.comment(), each.checks()))));
  }

  /** What a verdict may depend on. */
  private static List<?> shape(Relation relation) {
    return Arrays.asList(
        relation.kind(),
        relation.columns(),
        relation.primaryKey(),
        relation.indexes(),
        relation.foreignKeys().stream()
            .map(
                key ->
                    List.of(
                            key.columns(),
                            key.target(),
                            key.cascades(),
                            key.targetColumns().toString().toLowerCase(Locale.ROOT))
                        .toString())
            .sorted()
            .toList(),
        relation.partitionKey(),
        relation.definition());
  }

  @Override
  public Fingerprint fingerprint(Set<QualifiedName> names, Set<String> functions) {
    List<Relation> expected =
        names.stream()
            .map(name -> RelationDraft.known(relations, name))
            .filter(relation -> !relation.system())
            .toList();
    return connection -> areUnchanged(new Queries(connection), expected);
  }

  /** SHOW CREATE is many times cheaper than information_schema, but has no bulk form. */
  private boolean areUnchanged(Queries queries, List<Relation> expected) throws SQLException {
    Map<Relation, Optional<String>> doubtful = new HashMap<>();
    for (Relation relation : expected) {
      Optional<String> text = showCreate(queries, relation.name());
      if (text.isEmpty() || !text.get().equals(confirmed.get(relation.name()))) {
        // A query that failed early holds no lock. All are taken before the first look at
        // information_schema, which on MySQL fixes what the transaction sees of it.
        String lock = "SELECT 1 FROM " + relation.name().toSql(server.dialect()) + " LIMIT 0";
        doubtful.put(relation, ifAllowed(queries, lock).isPresent() ? text : Optional.empty());
      }
    }
    for (var entry : doubtful.entrySet()) {
      QualifiedName name = entry.getKey().name();
      Optional<Relation> now = new MysqlReader(queries, server).readOne(name);
      if (now.isEmpty() || !shape(now.get()).equals(shape(entry.getKey()))) {
        return false;
      }
      Optional<String> text = entry.getValue();
      if (text.isPresent() && text.equals(showCreate(queries, name))) {
        confirmed.put(name, text.get());
      }
    }
    return true;
  }

  private Optional<String> showCreate(Queries queries, QualifiedName name) throws SQLException {
    return ifAllowed(queries, "SHOW CREATE TABLE " + name.toSql(server.dialect()))
        .map(cells -> NEXT_ID.matcher(cells.get(1)).replaceFirst("$1"));
  }

  /** Empty if the relation is gone or broken, or the login has rights on only some columns. */
  private static Optional<List<String>> ifAllowed(Queries queries, String sql) throws SQLException {
    try {
      return Optional.of(queries.cells(sql));
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      if (state.startsWith("42") || state.startsWith("28") || state.equals("HY000")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public WatchedCatalog refreshed(Connection connection) throws SQLException {
    var queries = new Queries(connection);
    Comparison before = last;
    if (before.settled()
        && System.nanoTime() - before.nanoTime() < COUNTS_TRUSTED_FOR.toNanos()
        && queries.cells(DDL_COUNTS).equals(before.counts())) {
      return this;
    }
    var newer = new MysqlWatch(queries, server.dialect(), systemSchemas);
    if (!newer.version().equals(version())) {
      return newer;
    }
    Comparison now = newer.last;
    last = new Comparison(now.counts(), now.counts().equals(before.counts()), now.nanoTime());
    return this;
  }
}
