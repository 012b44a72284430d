package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.cli.output.Grid;
import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.QueryResult;
import dev.sqlveil.database.Reply;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.PolicyException;
import dev.sqlveil.redaction.Envelope;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run one guarded query.", sortOptions = false)
final class QueryCommand implements Action {
  enum Format {
    TABLE,
    JSON,
    CSV,
    ENVELOPE
  }

  @Parameters(
      paramLabel = "SQL",
      arity = "0..1",
      description = "The query, or - for standard input. With --demo and no SQL: a short tour.")
  @Nullable String sql;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), json, csv, or envelope: the text that an agent gets.")
  Format format = Format.TABLE;

  @Option(
      names = {"-p", "--param"},
      paramLabel = "VALUE",
      converter = ParameterValue.Converter.class,
      description =
          "The next value for $1 or ?: a number, true, false, null, \"text\" or any other text.")
  List<ParameterValue> parameters = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "ROWS",
      description = "Most rows, up to the policy's max_rows.")
  @Nullable Integer limit;

  @Mixin OneDatabase target = new OneDatabase();

  @Override
  public int run(Terminal terminal) throws IOException {
    if (sql == null && !target.options.demo) {
      throw new CommandException("give the SQL to run, or - to read it from standard input");
    }
    if (limit != null && limit < 1) {
      throw new CommandException("--limit must be 1 or more");
    }
    try (OpenDatabase open = target.open(terminal)) {
      GuardedDatabase database = open.forCommand("query");
      if (sql == null) {
        return tour(database, terminal);
      }
      String text = sql.equals(TextFiles.STANDARD_INPUT) ? TextFiles.read(terminal.in()) : sql;
      OnInterrupt stop = new OnInterrupt(open::cancel);
      try (stop) {
        return answer(database, text, format, terminal);
      }
    }
  }

  private int answer(GuardedDatabase database, String query, Format as, Terminal terminal)
      throws IOException {
    List<?> values = parameters.stream().map(ParameterValue::value).toList();
    Reply reply;
    try {
      reply =
          limit == null ? database.select(query, values) : database.select(query, values, limit);
    } catch (SqlveilException error) {
      reply = error;
    }
    if (as == Format.JSON) {
      terminal.print(reply.json() + "\n");
    } else if (as == Format.ENVELOPE) {
      terminal.print(Envelope.wrap(reply.json()) + "\n");
    } else if (reply instanceof QueryResult result) {
      print(result, as, terminal);
    }
    if (!(reply instanceof SqlveilException error)) {
      return FINE;
    }
    if (as == Format.TABLE || as == Format.CSV || error.getCause() instanceof PolicyException) {
      terminal.err().print(Diagnostics.of(error, query));
    }
    return Diagnostics.status(error);
  }

  private static void print(QueryResult result, Format as, Terminal terminal) throws IOException {
    List<String> names = result.columns().stream().map(QueryResult.Column::name).toList();
    Grid grid = new Grid(names, result.rows());
    terminal.print(as == Format.CSV ? grid.csv() : grid.table() + summary(result));
    terminal.out().flush();
    result.warnings().forEach(terminal::note);
  }

  private static String summary(QueryResult result) {
    return "("
        + Words.count(result.rowCount(), "row")
        + (result.truncated() ? ", truncated" : "")
        + (result.redacted() > 0
            ? ", " + Words.count(result.redacted(), "value") + " redacted"
            : "")
        + ")\n";
  }

  private int tour(GuardedDatabase database, Terminal terminal) throws IOException {
    record Step(String title, String sql, Format format) {}
    List<Step> steps =
        List.of(
            new Step(
                "Personal columns are masked, with no configuration",
                "SELECT customer_id, name, email, orders, spent_cents FROM customer_spend"
                    + " ORDER BY spent_cents DESC LIMIT 3",
                Format.TABLE),
            new Step(
                "A masked value cannot be guessed",
                "SELECT id FROM customers WHERE email LIKE 'm%'",
                Format.TABLE),
            new Step("Nothing changes", "DELETE FROM orders", Format.TABLE),
            new Step(
                "A denied table looks like a missing one", "SELECT * FROM payroll", Format.TABLE),
            new Step(
                "An agent gets free text redacted, and fenced as data",
                "SELECT id, body FROM tickets WHERE id IN (3, 7)",
                Format.ENVELOPE));
    // Here the refusals are results too.
    var refusals = new PrintStream(terminal.out(), true, UTF_8);
    var screen = new Terminal(terminal.in(), terminal.out(), refusals, terminal.environment());
    boolean failed = false;
    for (Step step : steps) {
      terminal.print("-- " + step.title() + "\n" + step.sql() + ";\n\n");
      failed |= answer(database, step.sql(), step.format(), screen) == COULD_NOT_RUN;
      terminal.print("\n");
    }
    terminal.print("Now your own: sqlveil query --demo \"SELECT * FROM products\"\n");
    return failed ? COULD_NOT_RUN : FINE;
  }
}
