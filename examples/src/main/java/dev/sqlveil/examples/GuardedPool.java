package dev.sqlveil.examples;

import com.zaxxer.hikari.HikariDataSource;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Envelope;
import java.util.List;
import javax.sql.DataSource;

/** Lets a language model query through the pool that the application itself writes with. */
public final class GuardedPool {
  private final GuardedDatabase database;

  public GuardedPool(DataSource applicationPool) {
    Policy policy = Policy.builder().denyTables("payroll").mask("customers.ssn").build();
    database = GuardedDatabase.of(applicationPool, policy);
  }

  /** The text to hand back to the model: masked rows, or a refusal that says what to write. */
  public String answer(String untrustedSql, List<?> parameters) {
    try {
      return Envelope.wrap(database.select(untrustedSql, parameters).json());
    } catch (SqlveilException refusal) {
      return Envelope.wrap(refusal.json());
    }
  }

  /** Takes a JDBC URL and a query. */
  public static void main(String[] arguments) {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(arguments[0]);
      System.out.println(new GuardedPool(pool).answer(arguments[1], List.of()));
    }
  }
}
