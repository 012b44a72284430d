package dev.sqlveil.database;

import java.util.List;

/**
 * The ways to join two tables.
 *
 * @param paths best first; empty, with a warning, when there is none
 */
public record JoinPaths(List<Route> paths, List<String> warnings) implements Reply {

  /**
   * One way.
   *
   * @param sql {@code FROM a JOIN b ON ...}, ready to follow a select list
   * @param inferred whether a join was guessed from names rather than declared as a foreign key
   * @param warnings which joins multiply rows, were guessed, or use a masked column
   */
  public record Route(String sql, boolean inferred, List<String> warnings) {
    public Route {
      warnings = List.copyOf(warnings);
    }

    private JsonObject json() {
      return new JsonObject()
          .text("sql", sql)
          .flag("inferred", inferred)
          .texts("warnings", warnings);
    }
  }

  public JoinPaths {
    paths = List.copyOf(paths);
    warnings = List.copyOf(warnings);
  }

  @Override
  public String json() {
    return new JsonObject()
        .array("paths", paths, Route::json)
        .texts("warnings", warnings)
        .toString();
  }
}
