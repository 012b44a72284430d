package com.example.shop;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.QueryResult;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.sqlite.SQLiteDataSource;

/** The three entry points, on a small SQLite file. */
public final class Quickstart {
  private Quickstart() {}

  public static void main(String[] arguments) throws SQLException {
    DataSource dataSource = shop();

    Policy policy = Policy.builder().denyTables("payroll").build();
    GuardedDatabase database = GuardedDatabase.of(dataSource, policy);
    QueryResult result =
        database.select("SELECT id, email FROM customers WHERE id = ?", List.of(1));
    System.out.println(result.rows()); // [[1, <redacted>]]

    Verdict verdict = SqlGuard.of(Dialect.POSTGRESQL).check("SELECT pg_read_file('pg_hba.conf')");
    System.out.println(verdict.violations().get(0).code()); // function_not_allowed

    String safe = Redactor.defaults().redact("login ada@example.com password=hunter2");
    System.out.println(safe); // login <redacted> password=<redacted>

    System.out.println(database.searchSchema("customer emails").results().size()); // 1
  }

  private static DataSource shop() throws SQLException {
    SQLiteDataSource shop = new SQLiteDataSource();
    shop.setUrl("jdbc:sqlite:target/shop.db");
    try (Connection connection = shop.getConnection();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          CREATE TABLE IF NOT EXISTS customers AS SELECT 1 AS id, 'ada@example.com' AS email;
          CREATE TABLE IF NOT EXISTS payroll (salary int);
          """);
    }
    return shop;
  }
}
