package dev.sqlveil.evidence;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.time.Duration;
import java.util.List;

/** Two fillings of one schema that differ only in masked and denied values. */
enum World {
  FIRST(
      """
      INSERT INTO people (id, name, email, ssn, pin, owner_id) VALUES
        (1, 'ann', 'ann', '3', 3, NULL), (2, 'bob', 'a-canary', 'b-canary', 1, 1),
        (3, 'ann', NULL, 'b-canary', 1, 1), (4, 'zoe', 'a-canary', 'cy', NULL, 2),
        (5, NULL, 'c-canary', NULL, 2, 3);
      INSERT INTO cards VALUES ('a-canary', 1, 'ann'), ('ann', 2, 'bob'), ('bob', 2, 'cy');
      INSERT INTO charges VALUES (1, 'a-canary', 2), (2, 'ann', 5), (3, 'ann', NULL), (4, NULL, 1);
      INSERT INTO "Odd Table" VALUES (1, 'bob', 'ann', 1), (2, 'bob', 'cy', 2), (4, NULL, 'cy', 0);
      INSERT INTO events VALUES (1, 'a-canary', 3), (2, 'ann', 3), (3, 'ann', 1), (4, NULL, NULL);
      INSERT INTO salaries VALUES (1, 'denied-a', 1), (2, 'ann', 7654321);
      """),
  /** Other lengths, order and duplicates. Indexed values keep their order, which a scan shows. */
  SECOND(
      """
      INSERT INTO people (id, name, email, ssn, pin, owner_id) VALUES
        (1, 'ann', 'zz-canary-second', 'y-canary-second', 90, NULL), (2, 'bob', 'zoe', 'x-canary', 4, 1),
        (3, 'ann', NULL, 'ann', 0, 1), (4, 'zoe', 'n-canary-long', '1', NULL, 2),
        (5, NULL, 'bob', NULL, -7, 3);
      INSERT INTO cards VALUES ('x-canary-second', 1, 'ann'), ('y-canary', 2, 'bob'), ('zoe', 2, 'cy');
      INSERT INTO charges VALUES
        (1, 'x-canary-second', 2), (2, 'y-canary', 5), (3, 'y-canary', NULL), (4, NULL, 1);
      INSERT INTO "Odd Table" VALUES (1, 'z-canary', 'ann', 44), (2, 'cy', 'cy', 4), (4, NULL, 'cy', 4);
      INSERT INTO events VALUES (1, 'zoe', 3), (2, 'x-canary-second', 3), (3, 'cy', 1), (4, NULL, NULL);
      INSERT INTO salaries VALUES (3, 'denied-second', 7654321), (4, 'zoe', 9), (5, 'cy', 2);
      """),
  /**
   * The second, but its {@code lookup} columns are equal to each other, and to the generators'
   * literals, exactly where those of the first are. An UPDATE would move PostgreSQL's rows.
   */
  SECOND_FOR_LOOKUP(
      SECOND
          .rows
          .replace("'ann', 'zz-canary-second'", "'ann', 'ann'")
          .replace("'bob', 'zoe'", "'bob', 'zz-canary-second'")
          .replace("'n-canary-long'", "'zz-canary-second'")
          .replace("(5, NULL, 'bob'", "(5, NULL, '0-canary'")
          .replace(
              "(1, 'zoe', 3), (2, 'x-canary-second', 3), (3, 'cy', 1)",
              "(1, 'zz-canary-second', 3), (2, 'ann', 3), (3, 'ann', 1)"));

  static final Policy POLICY =
      Guarded.wholeAnswers()
          .autoMask(false)
          .denyTables("salaries")
          .mask("people.email", "people.ssn", "people.pin", "cards.card", "events.ssn")
          .mask("Odd Table.Mixed Case", "Odd Table.\"a.b\"")
          .mask(Kinds.MASKED.stream().map(name -> "kinds." + name).toArray(String[]::new))
          .timeout(Duration.ofSeconds(2))
          .build();

  static final Policy LOOKUP_POLICY =
      POLICY.toBuilder()
          .lookup("people.email", "events.ssn")
          .maskStyle(Policy.MaskStyle.TOKEN)
          .build();

  /** Every value of the {@code lookup} columns, in the same order in both worlds. */
  static final String LOOKUP_VALUES = "SELECT email FROM people ORDER BY id";

  /** The denied table, and the view and the child table through which it shows. */
  static final List<String> DENIED = List.of("salaries", "pay", "salaries_old");

  private static final String SHARED_ROWS =
      """
      INSERT INTO orders VALUES (1, 1, 'ann', 3, 'cy'), (2, 1, 'bob', 1, NULL),
        (3, 2, 'zoe', 3, 'ann'), (4, NULL, NULL, 4, 'bob'), (6, 5, 'ann', 2, 'cy');
      INSERT INTO staff VALUES (1, 'zoe', 'bob', 'cy', 2, 4, 'ann', NULL),
        (2, 'ann', NULL, 'ann', 3, 1, 'zoe', 1), (3, NULL, 'cy', 'zoe', 2, 3, 'zoe', 1),
        (7, 'bob', 'ann', NULL, NULL, 1, 'cy', 2);
      """;

  private final String rows;

  World(String rows) {
    this.rows = rows;
  }

  TestDatabase create(Engine engine) {
    String script =
        Resources.text("world.sql")
                .replace("{partitions}", partitions(engine))
                .replace("STORED", engine == Engine.DUCKDB ? "VIRTUAL" : "STORED")
            + rows
            + SHARED_ROWS
            + Kinds.script(engine, this == FIRST)
            + finish(engine);
    return TestDatabase.create(engine)
        .execute(script.replace("\"", engine.dialect().quote("").substring(1)));
  }

  /** This world as seen by a login with no right on the denied table. */
  static TestDatabase withoutDeniedTable(TestDatabase first) {
    if (first.engine().embedded()) { // with no logins
      return FIRST.create(first.engine()).execute("DROP VIEW pay; DROP TABLE salaries");
    }
    TestDatabase login = first.asNewLogin();
    // MySQL explains a query on a view only with the second right.
    String rights = first.engine() == Engine.POSTGRESQL ? "SELECT" : "SELECT, SHOW VIEW";
    StringBuilder grants = new StringBuilder();
    for (Table table :
        Scope.concat(Table.readable(first.engine()), List.of(Table.of("kinds", "id")))) {
      grants.append("GRANT " + rights + " ON " + first.dialect().quote(table.name()));
      grants.append(" TO " + login.user() + ";");
    }
    first.execute(grants.toString());
    return login;
  }

  private static String partitions(Engine engine) {
    return switch (engine) {
      case POSTGRESQL ->
          """
          PARTITION BY RANGE (id);
          CREATE TABLE events_low PARTITION OF events FOR VALUES FROM (0) TO (3);
          CREATE TABLE events_high PARTITION OF events DEFAULT""";
      case MYSQL, MARIADB ->
          "PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (3),"
              + " PARTITION high VALUES LESS THAN MAXVALUE)";
      case SQLITE, DUCKDB -> "";
    };
  }

  private static String finish(Engine engine) {
    return switch (engine) {
      case POSTGRESQL ->
          """
          CREATE TABLE salaries_old () INHERITS (salaries);
          CREATE MATERIALIZED VIEW snapshot AS SELECT id, ssn AS email, name AS ssn FROM people;
          ANALYZE people, staff, orders, cards, charges, "Odd Table", events, snapshot""";
      case MYSQL, MARIADB ->
          "ANALYZE TABLE people, staff, orders, cards, charges, \"Odd Table\", events";
      case SQLITE, DUCKDB -> "";
    };
  }
}
