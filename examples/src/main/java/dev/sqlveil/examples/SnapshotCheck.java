package dev.sqlveil.examples;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Violation;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Checks SQL with no database at hand, against a file from {@code sqlveil schema snapshot}. */
public final class SnapshotCheck {
  private final SqlGuard guard;

  public SnapshotCheck(Path snapshot) throws IOException {
    Catalog catalog = Snapshots.read(snapshot);
    guard = SqlGuard.of(catalog.dialect(), catalog, Policy.defaults());
  }

  /** Empty if the query may run. */
  public List<Violation> violations(String sql) {
    return guard.check(sql).violations();
  }

  /** Takes a snapshot file and a query. */
  public static void main(String[] arguments) throws IOException {
    List<Violation> violations = new SnapshotCheck(Path.of(arguments[0])).violations(arguments[1]);
    violations.forEach(
        violation -> System.out.println(violation.message() + " " + violation.hint()));
    System.exit(violations.isEmpty() ? 0 : 1);
  }
}
