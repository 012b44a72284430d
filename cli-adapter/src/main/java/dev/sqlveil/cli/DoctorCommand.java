package dev.sqlveil.cli;

import dev.sqlveil.database.Checkup;
import dev.sqlveil.database.Doctor;
import dev.sqlveil.guard.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Check the connection, the login and the policy, list the masks, and propose more."
            + " Prints no value of any row. Exits with 1 on findings.",
    sortOptions = false)
final class DoctorCommand implements Action {
  /** With fewer tables, progress is shown only when sampling is slow. */
  private static final int MANY_TABLES = 100;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "Check the policy against this snapshot, with no database.")
  @Nullable Path snapshot;

  @Option(names = "--no-sample", description = "Read no rows, and so propose no masks.")
  boolean noSample;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  @Mixin OneDatabase target = new OneDatabase();

  private long lastProgressNanos;

  @Override
  public int run(Terminal terminal) throws IOException {
    Checkup checkup =
        snapshot == null
            ? examineDatabase(terminal)
            : Doctor.examine(SnapshotFiles.read(snapshot), policyAlone(terminal));
    var report = new CheckupReport(checkup);
    terminal.print(format == TextOrJson.JSON ? report.json() : report.text());
    return checkup.findings().isEmpty() ? FINE : FINDINGS;
  }

  private Checkup examineDatabase(Terminal terminal) throws IOException {
    try (OpenDatabase database = target.open(terminal)) {
      terminal.note("connecting, and reading the schema");
      return Doctor.of(database.pool(), database.connection().policy())
          .route(database.connection().endpoint().route())
          .redactor(database.redactor())
          .sampling(!noSample)
          .progress((done, total) -> showProgress(done, total, terminal))
          .examine();
    }
  }

  private void showProgress(int done, int total, Terminal terminal) {
    long now = System.nanoTime();
    if (done == 1) {
      lastProgressNanos = now;
    }
    boolean nextFifth = total >= MANY_TABLES && done * 5L / total > (done - 1) * 5L / total;
    if (nextFifth || now - lastProgressNanos > TimeUnit.SECONDS.toNanos(2)) {
      lastProgressNanos = now;
      terminal.note("sampled " + done + " of " + total + " tables");
    }
  }

  /** A build that checks a snapshot has none of the config's secrets. */
  private Policy policyAlone(Terminal terminal) {
    DatabaseOptions options = target.options;
    if (options.demo || options.url != null) {
      throw new CommandException("give --schema or a database, not both");
    }
    Path file = options.namesDatabase() ? options.configFile(terminal) : null;
    options.requireConsistent(file);
    if (file == null) {
      return options.policy();
    }
    var config = new ConfigFile(file, terminal);
    return config.profile(target.chosen(config)).policy();
  }
}
