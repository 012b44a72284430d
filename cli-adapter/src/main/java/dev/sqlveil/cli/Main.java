package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.cli.jdbc.UrlException;
import dev.sqlveil.database.SqlveilException;
import dev.sqlveil.guard.PolicyException;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.snapshot.SnapshotException;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Reads the command line, runs one command, and turns its failure into a message and a status. */
@Command(
    name = "sqlveil",
    synopsisSubcommandLabel = "COMMAND",
    description =
        "Lets an AI agent query a database without changing it, reading denied data, or seeing"
            + " masked values.",
    footer = {
      "",
      "Try: sqlveil query --demo",
      "Exit status: 0 fine, 1 refused or findings, 2 could not run."
    })
public final class Main {
  static final String VERSION =
      Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unreleased");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    var err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    var out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
    LogStream.install(err);
    // Spares picocli a search of every jar for Groovy, and converters that no option uses.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    // Spares SLF4J a search of every jar for its provider.
    System.setProperty("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
    System.exit(run(new Terminal(System.in, out, err, System.getenv()), arguments));
  }

  static int run(Terminal terminal, String... arguments) {
    try {
      try {
        return execute(terminal, parser(arguments).parseArgs(arguments));
      } finally {
        terminal.out().flush();
      }
    } catch (ParameterException misuse) {
      reportMisuse(terminal, misuse);
    } catch (SqlveilException error) {
      terminal.err().print(Diagnostics.of(error, ""));
      return Diagnostics.status(error);
    } catch (CommandException | UrlException | PolicyException | SnapshotException error) {
      terminal.note(String.valueOf(error.getMessage()));
    } catch (IOException failure) {
      // As with other filters, `| head` is no cause for a message.
      if (!"Broken pipe".equals(failure.getMessage())) {
        terminal.note(CommandException.reason(failure));
      }
    } catch (OutOfMemoryError exhausted) {
      terminal.note("out of memory; allow more with SQLVEIL_JAVA_OPTS=-Xmx2g");
    } catch (RuntimeException | Error fault) {
      terminal.note("internal error");
      fault.printStackTrace(new PrintStream(new LogStream(terminal.err()), true, UTF_8));
    }
    return Action.COULD_NOT_RUN;
  }

  private static CommandLine parser(String... arguments) {
    Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
    commands.put("serve", ServeCommand::new);
    commands.put("query", QueryCommand::new);
    commands.put("check", CheckCommand::new);
    commands.put("schema", SchemaCommand::new);
    commands.put("redact", RedactCommand::new);
    commands.put("history", HistoryCommand::new);
    commands.put("connections", ConnectionsCommand::new);
    commands.put("doctor", DoctorCommand::new);
    commands.put("grant", GrantCommand::new);
    commands.put("init", InitCommand::new);
    commands.put("completion", CompletionCommand::new);
    // Reading a command's annotations takes time, so only the one asked for is read.
    if (arguments.length > 0
        && commands.containsKey(arguments[0])
        && !arguments[0].equals("completion")) {
      commands.keySet().retainAll(List.of(arguments[0]));
    }
    CommandLine parser = new CommandLine(new Main());
    commands.forEach((name, command) -> parser.addSubcommand(name, command.get()));
    CommandLine query = parser.getSubcommands().get("query");
    if (query != null) {
      // SQL may begin with a `--` comment, which is no misspelt option.
      query.setUnmatchedOptionsArePositionalParams(
          List.of(arguments).stream().anyMatch(text -> text.matches("(?s)--.*\\n.*")));
    }
    return parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static int execute(Terminal terminal, ParseResult parsed) throws IOException {
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine command = path.get(path.size() - 1);
    if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      terminal.print(command.getUsageMessage(Ansi.OFF));
      return Action.FINE;
    }
    if (parsed.isVersionHelpRequested()) {
      terminal.print("sqlveil " + VERSION + "\n");
      return Action.FINE;
    }
    if (command.getCommandSpec().userObject() instanceof Action action) {
      return action.run(terminal);
    }
    terminal.err().print(command.getUsageMessage(Ansi.OFF));
    return Action.COULD_NOT_RUN;
  }

  private static void reportMisuse(Terminal terminal, ParameterException misuse) {
    // picocli quotes the arguments that it could not place, and one may be a URL.
    String message = String.valueOf(misuse.getMessage()).replaceAll("(?s)[\\w:+]+://.*", "URL'");
    terminal.note(Redactor.defaults().redact(message));
    if (misuse instanceof UnmatchedArgumentException unmatched
        && !unmatched.getSuggestions().isEmpty()) {
      terminal.note("did you mean " + unmatched.getSuggestions().get(0) + "?");
    }
    terminal.note("see `" + misuse.getCommandLine().getCommandSpec().qualifiedName() + " --help`");
  }
}
