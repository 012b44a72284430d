package dev.sqlveil.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuardedPoolTest {
  @Test
  void theModelReadsMaskedRowsAndTheApplicationStillWrites() throws SQLException {
    try (TestDatabase shop = TestDatabase.shop(Engine.SQLITE);
        HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(shop.jdbcUrl());
      pool.setMaximumPoolSize(1);
      GuardedPool assistant = new GuardedPool(pool);

      assertThat(assistant.answer("SELECT id, ssn FROM customers WHERE id = ?", List.of(1)))
          .contains("[[1,\"<redacted>\"]]");
      assertThat(assistant.answer("DELETE FROM payroll", List.of())).contains("\"not_a_query\"");
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        assertThat(statement.executeUpdate("DELETE FROM payroll")).isPositive();
      }
    }
  }
}
