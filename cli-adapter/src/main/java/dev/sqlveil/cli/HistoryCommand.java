package dev.sqlveil.cli;

import dev.sqlveil.cli.output.Grid;
import dev.sqlveil.database.audit.AuditLog;
import dev.sqlveil.database.audit.AuditRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Show the audit log: who called what, and how it ended.",
    sortOptions = false)
final class HistoryCommand implements Action {
  enum Format {
    TABLE,
    JSON
  }

  private static final int TABLE_ROWS = 50;
  private static final List<String> HEADER =
      List.of(
          "time",
          "source",
          "user",
          "client",
          "tool",
          "connection",
          "outcome",
          "rows",
          "ms",
          "tables");

  @Option(names = "--mcp", description = "Only calls that came over MCP.")
  boolean mcp;

  @Option(names = "--refused", description = "Only calls that were refused.")
  boolean refused;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "30m, 12h or 7d ago, a date, or a time such as 2027-01-31T09:00.")
  @Nullable String since;

  @Option(
      names = "--limit",
      paramLabel = "CALLS",
      description = "Only the latest so many. Default: 50 in a table, all in JSON.")
  @Nullable Integer limit;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "table (the default), or json: one line a call.")
  Format format = Format.TABLE;

  @Option(names = "--audit", paramLabel = "FILE", description = "The audit log to read.")
  @Nullable Path audit;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Read the audit log that it names.")
  @Nullable Path config;

  private long matches;

  @Override
  public int run(Terminal terminal) throws IOException {
    int most = limit != null ? limit : format == Format.TABLE ? TABLE_ROWS : Integer.MAX_VALUE;
    if (most < 1) {
      throw new CommandException("--limit must be 1 or more");
    }
    Deque<AuditRecord> latest = read(file(terminal), most);
    if (format == Format.JSON) {
      for (AuditRecord record : latest) {
        terminal.print(record.json() + "\n");
      }
      return FINE;
    }
    terminal.print(new Grid(HEADER, latest.stream().map(HistoryCommand::row).toList()).table());
    String part = matches > most ? "the latest " + most + " of " : "";
    terminal.print("(" + part + Words.count(matches, "call") + ")\n");
    return FINE;
  }

  private Path file(Terminal terminal) {
    if (audit != null) {
      return audit;
    }
    var options = new DatabaseOptions();
    options.config = config;
    Path inUse = options.configFile(terminal);
    if (inUse == null) {
      return AuditLog.defaultFile();
    }
    return new ConfigFile(inUse, terminal)
        .auditFile()
        .orElseThrow(() -> new CommandException("this config turns the audit off"));
  }

  private Deque<AuditRecord> read(Path file, int most) {
    Instant earliest = since == null ? Instant.MIN : parseTime(since);
    Deque<AuditRecord> latest = new ArrayDeque<>();
    try {
      AuditLog.at(file)
          .read(
              record -> {
                if ((!mcp || record.source().equals("mcp"))
                    && (!refused || record.refused())
                    && !record.time().isBefore(earliest)) {
                  matches++;
                  latest.addLast(record);
                  if (latest.size() > most) {
                    latest.removeFirst();
                  }
                }
              });
    } catch (IOException unreadable) {
      throw CommandException.of(file, unreadable);
    }
    return latest;
  }

  /** A time without an offset is local, as the table's times are. */
  private static Instant parseTime(String written) {
    String text = written.strip().toUpperCase(Locale.ROOT).replace(' ', 'T');
    try {
      if (text.matches("\\d{1,6}[SMHD]")) {
        return Instant.now().minus(Duration.parse((text.endsWith("D") ? "P" : "PT") + text));
      }
      if (!text.contains("T")) {
        return LocalDate.parse(text).atStartOfDay(ZoneId.systemDefault()).toInstant();
      }
      return text.matches(".*T.*[Z+-].*")
          ? OffsetDateTime.parse(text).toInstant()
          : LocalDateTime.parse(text).atZone(ZoneId.systemDefault()).toInstant();
    } catch (DateTimeException malformed) {
      throw new CommandException("--since takes 30m, 12h, 7d, 2027-01-31 or 2027-01-31T09:00");
    }
  }

  private static List<Object> row(AuditRecord record) {
    return List.of(
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
            .format(record.time().atZone(ZoneId.systemDefault())),
        record.source(),
        record.user(),
        record.client(),
        record.tool(),
        record.connection(),
        record.outcome(),
        record.rows(),
        record.durationMillis(),
        String.join(", ", record.tables()));
  }
}
