package dev.sqlveil.schema;

import static dev.sqlveil.schema.PostgresqlSql.FIRST_USER_OID;
import static dev.sqlveil.schema.PostgresqlSql.qualified;

import dev.sqlveil.schema.Extensions.Cast;
import dev.sqlveil.schema.Extensions.Operator;
import dev.sqlveil.schema.Extensions.Routine;
import dev.sqlveil.schema.Extensions.UserType;
import dev.sqlveil.schema.Extensions.Volatility;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads the functions, operators, casts and types that were added to a PostgreSQL database. */
final class PostgresqlExtensions {
  private static final Set<String> COMPILED = Set.of("c", "internal");

  private final Queries queries;
  private final Map<Long, String> schemas;

  /** The added functions, and the shipped ones that an added operator, cast or aggregate runs. */
  private final Map<Long, Routine> functions = new HashMap<>();

  private final Map<Long, List<String>> enumValues = new HashMap<>();

  /** A domain's base type, or an array's element type. */
  private final Map<Long, Long> underlying = new HashMap<>();

  PostgresqlExtensions(Queries queries, Map<Long, String> schemas) {
    this.queries = queries;
    this.schemas = schemas;
  }

  Extensions read() throws SQLException {
    List<Routine> routines = readFunctions();
    return new Extensions(
        sorted(routines), sorted(readOperators()), sorted(readCasts()), sorted(readTypes()));
  }

  /** The labels of an enum, or of the enum under a domain or an array. */
  List<String> enumValues(long type) {
    Long inner = underlying.get(type);
    return inner == null ? enumValues.getOrDefault(type, List.of()) : enumValues(inner);
  }

  private static <T> List<T> sorted(Collection<T> items) {
    return items.stream()
        .map(item -> Map.entry(item.toString(), item))
        .sorted(Comparator.comparing(Map.Entry<String, T>::getKey))
        .map(Map.Entry::getValue)
        .toList();
  }

  private void each(String sql, Queries.RowHandler handler) throws SQLException {
    queries.each(qualified(sql).replace("ADDED", String.valueOf(FIRST_USER_OID)), handler);
  }

  private Map<Long, List<Long>> pairs(String sql) throws SQLException {
    Map<Long, List<Long>> pairs = new HashMap<>();
    each(
        sql,
        row -> pairs.computeIfAbsent(row.getLong(1), key -> new ArrayList<>()).add(row.getLong(2)));
    return pairs;
  }

  private List<Routine> readFunctions() throws SQLException {
    Map<Long, List<Long>> steps =
        pairs(
            """
            SELECT aggfnoid::oid, unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn,
              aggminvtransfn, aggmfinalfn])::oid
            FROM pg_aggregate WHERE aggfnoid::oid >= ADDED
            """);
    List<Long> added = new ArrayList<>();
    each(
        """
        SELECT p.oid, pronamespace, proname, (SELECT lanname FROM pg_language l WHERE l.oid = prolang),
          provolatile, prokind = ANY ('{a,w}'), proretset,
          p.oid = ANY (SELECT objid FROM pg_depend
            WHERE classid = 'pg_catalog.pg_proc'::regclass AND deptype = 'e')
        FROM pg_proc p
        WHERE prokind <> 'p' AND (p.oid >= ADDED OR p.oid = ANY (
          SELECT oprcode::oid FROM pg_operator WHERE oid >= ADDED
          UNION ALL SELECT castfunc FROM pg_cast WHERE oid >= ADDED
          UNION ALL SELECT unnest(ARRAY[aggtransfn, aggfinalfn])::oid FROM pg_aggregate
            WHERE aggfnoid::oid >= ADDED))
        """,
        row -> {
          long oid = row.getLong(1);
          String schema = schemas.get(row.getLong(2));
          functions.put(
              oid,
              new Routine(
                  new QualifiedName(schema == null ? "pg_temp" : schema, row.getString(3)),
                  row.getString(4),
                  volatility(row.getString(5)),
                  row.getBoolean(8),
                  row.getBoolean(6),
                  row.getBoolean(7)));
          if (oid >= FIRST_USER_OID && schema != null) {
            added.add(oid);
          }
        });
    steps.forEach(
        (oid, used) -> functions.computeIfPresent(oid, (same, it) -> asWeakAs(it, routines(used))));
    return routines(added);
  }

  private List<Routine> routines(Collection<Long> oids) {
    return oids.stream().map(functions::get).filter(Objects::nonNull).toList();
  }

  /** The engine calls every aggregate internal and immutable, whatever its steps run. */
  private static Routine asWeakAs(Routine aggregate, List<Routine> steps) {
    return new Routine(
        aggregate.name(),
        steps.stream()
            .map(Routine::language)
            .filter(language -> !COMPILED.contains(language))
            .findFirst()
            .orElse(aggregate.language()),
        steps.stream()
            .map(Routine::volatility)
            .max(Comparator.naturalOrder())
            .orElse(aggregate.volatility()),
        aggregate.fromExtension(),
        true,
        aggregate.returnsSet());
  }

  private static Volatility volatility(String code) {
    return switch (code) {
      case "i" -> Volatility.IMMUTABLE;
      case "s" -> Volatility.STABLE;
      default -> Volatility.VOLATILE;
    };
  }

  private List<Operator> readOperators() throws SQLException {
    List<Operator> operators = new ArrayList<>();
    each(
        """
        SELECT oprnamespace, oprname, CASE WHEN oprleft = 0 THEN '' ELSE format_type(oprleft, NULL) END,
          format_type(oprright, NULL), oprcode::oid
        FROM pg_operator WHERE oid >= ADDED
        """,
        row -> {
          String schema = schemas.get(row.getLong(1));
          Routine function = functions.get(row.getLong(5));
          if (schema != null && function != null) {
            var name = new QualifiedName(schema, row.getString(2));
            operators.add(new Operator(name, row.getString(3), row.getString(4), function));
          }
        });
    return operators;
  }

  /**
   * Besides implicit casts, the engine applies assignment casts in WHERE, LIMIT, subscripts and
   * TABLESAMPLE, and any cast to json in {@code to_json} and its kin.
   */
  private List<Cast> readCasts() throws SQLException {
    List<Cast> casts = new ArrayList<>();
    each(
        """
        SELECT format_type(castsource, NULL), format_type(casttarget, NULL), castfunc,
          castcontext = 'i' OR casttarget = 'pg_catalog.json'::regtype OR (castcontext = 'a'
            AND format_type(casttarget, NULL) ~ '^(boolean|integer|bigint|real|double precision)$')
        FROM pg_cast WHERE oid >= ADDED
        """,
        row -> {
          Routine function = functions.get(row.getLong(3));
          if (function != null) {
            casts.add(new Cast(row.getString(1), row.getString(2), row.getBoolean(4), function));
          }
        });
    return casts;
  }

  private List<UserType> readTypes() throws SQLException {
    each(
        "SELECT enumtypid, array_agg(enumlabel::text ORDER BY enumsortorder) FROM pg_enum GROUP BY 1",
        row -> enumValues.put(row.getLong(1), List.of((String[]) row.getArray(2).getArray())));
    each(
        """
        SELECT oid, GREATEST(typbasetype, typelem) FROM pg_type
        WHERE oid >= ADDED AND GREATEST(typbasetype, typelem) >= ADDED
        """,
        row -> underlying.put(row.getLong(1), row.getLong(2)));
    Map<Long, Set<Routine>> checks = readChecks();
    List<UserType> types = new ArrayList<>();
    each(
        """
        SELECT t.oid, typnamespace, typname, format_type(t.oid, NULL),
          CASE WHEN typtype = 'd' THEN (
            WITH RECURSIVE chain AS (SELECT t.typbasetype AS base, 0 AS depth
              UNION ALL SELECT b.typbasetype, int4pl(depth, 1) FROM chain, pg_type b
              WHERE b.oid = base AND b.typtype = 'd')
            SELECT format_type(base, NULL) FROM chain ORDER BY depth DESC LIMIT 1) END,
          CASE WHEN typtype = 'r' OR typtype = 'm' THEN '{lower,upper}' ELSE
            ARRAY(SELECT attname::text FROM pg_attribute
              WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) END
        FROM pg_type t
        WHERE t.oid >= ADDED AND typisdefined AND NOT (typtype = 'b' AND typelem <> 0 AND typarray = 0)
          AND (typrelid = 0 OR typrelid = ANY (SELECT oid FROM pg_class WHERE relkind = 'c'))
        """,
        row -> {
          String schema = schemas.get(row.getLong(2));
          if (schema != null) {
            types.add(
                new UserType(
                    new QualifiedName(schema, row.getString(3)),
                    row.getString(4),
                    row.getString(5),
                    List.of((String[]) row.getArray(6).getArray()),
                    sorted(checks.getOrDefault(row.getLong(1), Set.of()))));
          }
        });
    return types;
  }

  /** For each type, the added functions in its own constraints and in those of its parts. */
  private Map<Long, Set<Routine>> readChecks() throws SQLException {
    Map<Long, List<Long>> called =
        pairs(
            """
            SELECT contypid, CASE WHEN refclassid = 'pg_catalog.pg_proc'::regclass THEN refobjid
              ELSE (SELECT oprcode::oid FROM pg_operator o WHERE o.oid = refobjid) END
            FROM pg_constraint k, pg_depend
            WHERE conrelid = 0 AND classid = 'pg_catalog.pg_constraint'::regclass AND objid = k.oid
              AND (refclassid = 'pg_catalog.pg_proc'::regclass
                OR refclassid = 'pg_catalog.pg_operator'::regclass)
            """);
    Map<Long, Set<Routine>> checks = new HashMap<>();
    if (called.isEmpty()) {
      return checks;
    }
    Map<Long, List<Long>> builtOn =
        pairs(
            """
            SELECT refobjid, CASE WHEN classid = 'pg_catalog.pg_type'::regclass THEN objid
              WHEN classid = 'pg_catalog.pg_class'::regclass
                THEN (SELECT reltype FROM pg_class c WHERE c.oid = objid)
              WHEN classid = 'pg_catalog.pg_constraint'::regclass
                THEN (SELECT contypid FROM pg_constraint k WHERE k.oid = objid) END
            FROM pg_depend WHERE refclassid = 'pg_catalog.pg_type'::regclass AND refobjid >= ADDED
            """);
    called.forEach(
        (domain, oids) -> {
          List<Routine> run = routines(oids);
          for (Deque<Long> open = new ArrayDeque<>(List.of(domain)); !open.isEmpty(); ) {
            long type = open.pop();
            if (checks.computeIfAbsent(type, key -> new HashSet<>()).addAll(run)) {
              open.addAll(builtOn.getOrDefault(type, List.of()));
            }
          }
        });
    return checks;
  }
}
