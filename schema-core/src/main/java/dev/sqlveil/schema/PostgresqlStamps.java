package dev.sqlveil.schema;

import static dev.sqlveil.schema.PostgresqlSql.FIRST_USER_OID;
import static dev.sqlveil.schema.PostgresqlSql.nameArray;
import static dev.sqlveil.schema.PostgresqlSql.oidArray;
import static dev.sqlveil.schema.PostgresqlSql.qualified;

import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The versions ({@code xmin}) of the catalog rows that describe each object. Every change writes a
 * row with a new version or deletes one, and undoing it writes yet another. Versions are hashed and
 * summed, so that the expected value for any set of objects is a sum of theirs.
 */
final class PostgresqlStamps {
  private enum Owner {
    RELATION,
    ROW_TYPE,
    SCHEMA,
    FUNCTION,
    EVERY_QUERY
  }

  private record Key(Owner owner, String id) {}

  /** The rows of one catalog that belong to the owner which {@code column} names. */
  private record Source(Owner owner, String column, String rows) {
    Source {
      rows = qualified(rows);
    }
  }

  /**
   * A relation's name is watched in its row type, which is renamed and moved with it; its own row
   * also changes with each TRUNCATE and REFRESH. A foreign key has triggers on both its tables.
   */
  private static final List<Source> SOURCES =
      List.of(
          new Source(Owner.ROW_TYPE, "oid", "pg_type WHERE typrelid <> 0"),
          new Source(Owner.SCHEMA, "oid", "pg_namespace WHERE true"),
          new Source(Owner.RELATION, "attrelid", "pg_attribute WHERE attnum > 0"),
          new Source(Owner.RELATION, "ev_class", "pg_rewrite WHERE true"),
          new Source(Owner.RELATION, "inhrelid", "pg_inherits WHERE true"),
          new Source(Owner.RELATION, "inhparent", "pg_inherits WHERE true"),
          new Source(Owner.RELATION, "tgrelid", "pg_trigger WHERE tgisinternal"),
          new Source(Owner.RELATION, "indrelid", "pg_index WHERE indisunique"),
          new Source(Owner.FUNCTION, "proname", "pg_proc WHERE oid >= " + FIRST_USER_OID),
          new Source(Owner.EVERY_QUERY, "''", "pg_operator WHERE oid >= " + FIRST_USER_OID),
          new Source(Owner.EVERY_QUERY, "''", "pg_cast WHERE oid >= " + FIRST_USER_OID),
          new Source(Owner.EVERY_QUERY, "''", "pg_constraint WHERE conrelid = 0"));

  private final Map<Key, Long> sums = new HashMap<>();

  private PostgresqlStamps() {}

  static PostgresqlStamps read(Queries queries) throws SQLException {
    var stamps = new PostgresqlStamps();
    String template =
        qualified(
            "SELECT '%s', id::text, array_agg(xmin)::text FROM (SELECT %s AS id, xmin FROM %s) s GROUP BY id");
    queries.each(
        SOURCES.stream()
            .map(source -> template.formatted(source.owner(), source.column(), source.rows()))
            .collect(Collectors.joining(" UNION ALL ")),
        row ->
            stamps.sums.merge(
                new Key(Owner.valueOf(row.getString(1)), row.getString(2)),
                sumOfHashes(row.getString(3)),
                Long::sum));
    return stamps;
  }

  Expectation of(Collection<PostgresqlReader.Oids> relations, Set<String> functions) {
    Map<Owner, String> wanted = new HashMap<>();
    long expected = sum(Owner.EVERY_QUERY, Set.of(""));
    if (!relations.isEmpty()) {
      Map<Owner, Function<PostgresqlReader.Oids, Long>> parts =
          Map.of(
              Owner.RELATION, PostgresqlReader.Oids::relation,
              Owner.ROW_TYPE, PostgresqlReader.Oids::rowType,
              Owner.SCHEMA, PostgresqlReader.Oids::schema);
      for (var part : parts.entrySet()) {
        Set<Long> oids = new TreeSet<>(relations.stream().map(part.getValue()).toList());
        wanted.put(part.getKey(), oidArray(oids));
        expected += sum(part.getKey(), oids);
      }
    }
    if (!functions.isEmpty()) {
      wanted.put(Owner.FUNCTION, nameArray(new TreeSet<>(functions)));
      expected += sum(Owner.FUNCTION, functions);
    }
    var sql = new StringJoiner(" UNION ALL ", "ARRAY(", ")::pg_catalog.text");
    for (Source source : SOURCES) {
      String select = "SELECT xmin FROM " + source.rows();
      String ids = wanted.get(source.owner());
      if (source.owner() == Owner.EVERY_QUERY) {
        sql.add(select);
      } else if (ids != null) {
        sql.add(select + " AND " + source.column() + " OPERATOR(pg_catalog.=) ANY (" + ids + ")");
      }
    }
    return new Expectation(sql.toString(), expected);
  }

  private long sum(Owner owner, Set<?> ids) {
    return ids.stream().mapToLong(id -> sums.getOrDefault(new Key(owner, id.toString()), 0L)).sum();
  }

  /** Of the numbers in an array's text, such as <code>{731,731,802}</code>. */
  private static long sumOfHashes(String versions) {
    long sum = 0;
    long number = 0;
    for (int i = 1; i < versions.length(); i++) {
      char c = versions.charAt(i);
      if (c >= '0' && c <= '9') {
        number = number * 10 + (c - '0');
      } else if (number != 0) {
        // Not linear, so that a version that rose cannot make up for a row that went.
        long mixed = number * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        sum += mixed ^ (mixed >>> 32);
        number = 0;
      }
    }
    return sum;
  }

  /**
   * @param versions an expression for the text of an array of the rows' present versions
   */
  record Expectation(String versions, long sum) {
    boolean isMetBy(String found) {
      return sumOfHashes(found) == sum;
    }
  }
}
