package dev.sqlveil.schema.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.ForeignKey;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinGraphTest {
  private static final Sketch RENTALS =
      Sketch.of(
          Engine.POSTGRESQL,
          """
          CREATE TABLE branch (id int PRIMARY KEY);
          CREATE TABLE client (id int PRIMARY KEY, b int REFERENCES branch, up int REFERENCES client);
          CREATE TABLE card (c int PRIMARY KEY REFERENCES client);
          CREATE TABLE stock (id int PRIMARY KEY, b int REFERENCES branch);
          CREATE TABLE rental (c int REFERENCES client, s int REFERENCES stock, PRIMARY KEY (c, s));
          CREATE TABLE fee (c int, s int, day date, FOREIGN KEY (c, s) REFERENCES rental);
          CREATE TABLE payment (c int, day date) PARTITION BY RANGE (day);
          CREATE TABLE payment_1 PARTITION OF payment FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
          CREATE TABLE payment_2 PARTITION OF payment DEFAULT PARTITION BY LIST (c);
          CREATE TABLE payment_2a PARTITION OF payment_2 DEFAULT;
          ALTER TABLE payment_1 ADD FOREIGN KEY (c) REFERENCES client;
          ALTER TABLE payment_2a ADD FOREIGN KEY (c) REFERENCES client;
          INSERT INTO client VALUES (1);
          INSERT INTO payment VALUES (1, '2020-05-05'), (1, '2024-05-05'), (1, '2025-05-05');
          ANALYZE payment_1, payment_2a;
          CREATE TABLE island (id int PRIMARY KEY);
          CREATE VIEW ferry AS SELECT 1 AS island_id, 1 AS client_id;
          CREATE SCHEMA old;
          CREATE TABLE old.client (now int REFERENCES public.client);
          """);

  @Test
  void prefersALinkTableToASharedParent() {
    assertThat(RENTALS.joinSql("client", "stock"))
        .containsExactly(
            "FROM client JOIN rental ON rental.c = client.id JOIN stock ON stock.id = rental.s",
            "FROM client JOIN branch ON branch.id = client.b JOIN stock ON stock.b = branch.id");
  }

  @Test
  void joinsOnEveryColumnOfAKey() {
    assertThat(RENTALS.joinSql("fee", "rental"))
        .containsExactly("FROM fee JOIN rental ON rental.c = fee.c AND rental.s = fee.s");
  }

  @Test
  void aliasesNamesThatWouldRepeat() {
    assertThat(RENTALS.joinSql("client", "client"))
        .startsWith("FROM client JOIN client AS t2 ON t2.id = client.up");
    assertThat(RENTALS.joinSql("old.client", "client"))
        .containsExactly("FROM old.client JOIN client AS t2 ON t2.id = client.now");
  }

  @Test
  void onlyOneToManyFansOut() {
    assertThat(RENTALS.paths("client", "rental").get(0).steps().get(0).fansOut()).isTrue();
    assertThat(RENTALS.paths("rental", "client").get(0).steps().get(0).fansOut()).isFalse();
    assertThat(RENTALS.paths("client", "card").get(0).steps().get(0).fansOut()).isFalse();
  }

  @Test
  void partitionsGiveTheirKeysAndRowsToTheParent() {
    assertThat(RENTALS.names(RENTALS.tables().all()))
        .contains("payment")
        .noneMatch(n -> n.contains("_"));
    assertThat(RENTALS.tables().whole(RENTALS.table("payment")).rowEstimate()).isEqualTo(3);
    assertThat(RENTALS.joinSql("payment_2a", "client"))
        .containsExactly("FROM payment JOIN client ON client.id = payment.c");
    assertThat(RENTALS.search("payment_1")).startsWith("payment").doesNotContain("payment_1");
  }

  @Test
  void aViewEndsAPathButIsNeverPassedThrough() {
    assertThat(RENTALS.paths("ferry", "client")).singleElement().matches(JoinPath::inferred);
    assertThat(RENTALS.paths("island", "client")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          customers(id int)                    | customer_id int        | id
          categories(id int)                   | CategoryID int         | id
          addresses(id int)                    | billing_address_id int | id
          people(id int)                       | person_id int          | id
          tbl_customer(id int)                 | customer_id int        | id
          dim_date(date_key int PRIMARY KEY)   | ship_date_key int      | date_key
          users(uid int PRIMARY KEY)           | user_id int            | uid
          author(aid int)                      | aid int                | aid
          paper(paperid int)                   | citedpaperid int       | paperid
          customer(c_custkey int)              | o_custkey int          | c_custkey
          airport(airport_code text)           | from_airport text      | airport_code
          region(region_name text)             | region_name text       | region_name
          customers(id int)                    | id int                 |
          customers(id int)                    | customer_id text       |
          customers(id int, name text)         | customer_name text     |
          orders(id int)                       | total_orders int       |
          order_items(order_id int, item_id int) | item_id int          |
          author(aid int)                      | paid int               |
          """)
  void infersFromNames(String target, String column, String targetColumn) {
    Sketch sketch =
        Sketch.of(Engine.SQLITE, "CREATE TABLE %s; CREATE TABLE t (%s)".formatted(target, column));
    assertThat(sketch.graph().from(sketch.table("t")))
        .allMatch(Join::inferred)
        .flatMap(Join::targetColumns)
        .isEqualTo(targetColumn == null ? List.of() : List.of(targetColumn));
  }

  @Test
  void aSharedPrefixDecidesBetweenRivalsAndNothingElseDoes() {
    Sketch sketch =
        Sketch.of(
            Engine.SQLITE,
            """
            CREATE TABLE crm_account (id int); CREATE TABLE billing_account (id int);
            CREATE TABLE crm_contact (account_id int); CREATE TABLE notes (account_id int)""");
    assertThat(sketch.graph().from(sketch.table("crm_contact")))
        .map(join -> join.target().name().name())
        .containsExactly("crm_account");
    assertThat(sketch.graph().from(sketch.table("notes"))).isEmpty();
  }

  @Test
  void pathsInRandomSchemasAreShortestAndVisitNoTableTwice() {
    Random random = new Random(3);
    int size = 12;
    for (int round = 0; round < 40; round++) {
      int[][] distance = new int[size][size];
      Arrays.stream(distance).forEach(row -> Arrays.fill(row, size));
      List<Relation> relations = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        List<ForeignKey> keys = new ArrayList<>();
        for (int target : random.ints(random.nextInt(4), 0, size).toArray()) {
          keys.add(new ForeignKey(List.of("x"), name(target), List.of("x")));
          distance[i][target] = 1;
          distance[target][i] = 1;
        }
        relations.add(
            Relation.table(name(i), List.of(Column.of("x", "int")), List.of())
                .withForeignKeys(keys));
      }
      for (int via = 0; via < size; via++) {
        for (int[] row : distance) {
          for (int to = 0; to < size; to++) {
            row[to] = Math.min(row[to], row[via] + distance[via][to]);
          }
        }
      }
      Sketch sketch =
          Sketch.of(
              new Catalog(
                  Dialect.SQLITE, "", "", List.of("main"), false, relations, Extensions.NONE));
      for (int to = 1; to < size; to++) {
        List<JoinPath> paths = sketch.paths("n0", "n" + to);
        assertThat(paths.isEmpty() ? size : paths.get(0).steps().size()).isEqualTo(distance[0][to]);
        for (JoinPath path : paths) {
          assertThat(path.steps())
              .map(step -> step.to().name())
              .doesNotHaveDuplicates()
              .doesNotContain(name(0))
              .endsWith(name(to));
        }
      }
    }
  }

  private static QualifiedName name(int number) {
    return new QualifiedName("main", "n" + number);
  }
}
