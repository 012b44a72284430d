import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/** Runs each line of stdin on DuckDB with its default settings, and answers with the row count. */
public final class DuckdbAlone {
  public static void main(String[] arguments) throws Exception {
    var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      for (String sql = lines.readLine(); sql != null; sql = lines.readLine()) {
        try (Statement statement = connection.createStatement()) {
          int count = 0;
          if (statement.execute(sql)) {
            for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
              count++;
            }
          }
          System.out.println(count);
        }
      }
    }
  }
}
