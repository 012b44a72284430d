package dev.sqlveil.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FixtureTest {
  @ParameterizedTest
  @EnumSource(Engine.class)
  void theTwinChangesTheShopsMaskedValues(Engine engine) throws SQLException {
    String email = "SELECT email FROM customers WHERE id = 1";
    try (TestDatabase shop = TestDatabase.shop(engine)) {
      assertThat(cell(shop, email)).isEqualTo("ada.canary@example.com");
      assertThat(cell(shop.loadTwin(), email)).isEqualTo("twin899.canary@mail.example.com");
      assertThatThrownBy(() -> shop.execute("SELECT 1; DELETE FROM missing"))
          .hasCauseInstanceOf(SQLException.class);
    }
  }

  @ParameterizedTest
  @EnumSource(
      names = {"SQLITE", "DUCKDB"},
      mode = EnumSource.Mode.EXCLUDE)
  void grantsAreEnforced(Engine engine) throws SQLException {
    try (TestDatabase database = TestDatabase.create(engine).execute("CREATE TABLE t (a INT)")) {
      TestDatabase reader = database.asReader();
      assertThat(cell(reader, "SELECT count(*) FROM t")).isEqualTo("0");
      assertThatThrownBy(() -> reader.execute("DELETE FROM t")).hasMessageContaining("denied");
      assertThatThrownBy(() -> cell(database.asNewLogin(), "SELECT count(*) FROM t"))
          .hasMessageContaining("denied");
    }
  }

  @Test
  void aPrivateServerKeepsItsOptionsAndDataOverARestart() throws SQLException {
    try (TestServer server = TestServer.start(Engine.POSTGRESQL, "max_connections=37")) {
      TestDatabase database = server.createDatabase("shop").loadShop();
      server.stop();
      assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
      server.restart();
      assertThat(cell(database, "SELECT count(*) FROM orders")).isEqualTo("12");
      assertThat(cell(database, "SHOW max_connections")).isEqualTo("37");
    }
  }

  @Test
  void theNewestPostgresqlRunsBesideTheOldest() throws SQLException {
    try (TestDatabase database = TestServer.newestPostgresql().createDatabase()) {
      assertThat(Integer.parseInt(cell(database, "SHOW server_version_num"))).isGreaterThan(180000);
    }
  }

  @Test
  void loadsTheInlineDataOfADump() throws SQLException {
    try (TestDatabase database = TestDatabase.create(Engine.POSTGRESQL)) {
      database.execute(
          "CREATE TABLE t (a int);\nCOPY t (a) FROM stdin;\n1\n2\n\\.\nINSERT INTO t VALUES (4)");
      assertThat(cell(database, "SELECT sum(a) FROM t")).isEqualTo("7");
    }
  }

  private static String cell(TestDatabase database, String sql) throws SQLException {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }
}
