package dev.sqlveil.testing;

import java.io.IOException;
import java.sql.SQLException;

/** Lets tests use the fixture in field initializers and lambdas. */
final class Unchecked {
  private Unchecked() {}

  interface Call<T> {
    T call() throws IOException, SQLException, InterruptedException;
  }

  interface Step {
    void run() throws IOException, SQLException, InterruptedException;
  }

  static <T> T get(Call<T> call) {
    try {
      return call.call();
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  static void run(Step step) {
    get(
        () -> {
          step.run();
          return null;
        });
  }
}
