package dev.sqlveil.redaction;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads the latest entries of a log file, redacted by a {@link LogRedactor}.
 *
 * <pre>{@code
 * LogReader log = LogReader.of(Path.of("/var/log/postgresql/postgresql-*.log"), Redactor.defaults());
 * LogTail errors = log.tail(LogQuery.latest(20).onlyErrors());
 * }</pre>
 *
 * <p>It reads backwards from the end, at most 16 MiB a call, and holds no file open between calls.
 * Filters and cuts see only redacted text, so they cannot confirm a guess. Immutable and
 * thread-safe.
 */
public final class LogReader {
  private static final int MOST_MEBIBYTES = 16;

  private final Path path;
  private final LogRedactor redactor;

  private LogReader(Path path, LogRedactor redactor) {
    this.path = path;
    this.redactor = redactor;
  }

  /**
   * A reader of a UTF-8 log, which need not exist yet. When the file runs out, it goes on in
   * rotated ones such as {@code app.log.1}. A {@code *} in the file's name means all that match,
   * newest first.
   */
  public static LogReader of(Path path, Redactor redactor) {
    return new LogReader(path, LogRedactor.of(redactor));
  }

  /**
   * Reads the latest entries that the query asks for.
   *
   * @throws IOException if the log cannot be read; its message does not hold the path
   */
  public LogTail tail(LogQuery query) throws IOException {
    if (LogFiles.isPacked(path) || Files.isDirectory(path)) {
      throw new IOException(
          "The log is a folder or a compressed file. Name a text file; its name may hold a *.");
    }
    try {
      return read(new Selection(query));
    } catch (NoSuchFileException e) {
      throw new IOException("The log file does not exist.", e);
    } catch (AccessDeniedException e) {
      throw new IOException("This process is not allowed to read the log file.", e);
    } catch (IOException e) {
      throw new IOException("The log file cannot be read.", e);
    }
  }

  private LogTail read(Selection selection) throws IOException {
    long budget = MOST_MEBIBYTES << 20;
    boolean anyFile = false;
    for (Path file : LogFiles.newestFirst(path)) {
      try (LogChunks chunks = new LogChunks(file)) {
        anyFile = true;
        while (!chunks.isAtStart() && !selection.isFull()) {
          long before = chunks.bytesRead();
          List<LogRecord> records = chunks.previous(budget - before);
          if (chunks.bytesRead() == before) {
            return selection.result(
                "Only the last " + MOST_MEBIBYTES + " MiB of the log were searched.");
          }
          for (int i = records.size() - 1; i >= 0 && !selection.isFull(); i--) {
            selection.offer(records.get(i));
          }
        }
        budget -= chunks.bytesRead();
      } catch (NoSuchFileException rotatedAway) {
        continue;
      }
      if (selection.isFull()) {
        break;
      }
    }
    if (!anyFile) {
      throw new NoSuchFileException(path.toString());
    }
    return selection.result(null);
  }

  /** Takes records from the newest back, and keeps the entries that the query asks for. */
  private final class Selection {
    private static final int MOST_RECORDS = 8;

    private final LogQuery query;
    private final String needle;
    private final Deque<String> entries = new ArrayDeque<>();
    private final Deque<LogRecord> records = new ArrayDeque<>();
    private int redacted;
    private int chars;
    private boolean cut;
    private boolean outOfRoom;

    Selection(LogQuery query) {
      this.query = query;
      this.needle = query.contains().toLowerCase(Locale.ROOT);
    }

    boolean isFull() {
      return outOfRoom || entries.size() >= query.limit();
    }

    /** PostgreSQL's DETAIL and STATEMENT wait for the ERROR that they belong to. */
    void offer(LogRecord record) {
      records.addFirst(record);
      if (record.format() != LogFormat.POSTGRESQL
          || !LogFormat.isSupplement(record.text())
          || records.size() == MOST_RECORDS) {
        finishEntry();
      }
    }

    private void finishEntry() {
      String level = query.errorsOnly() ? LogLevels.of(records.getFirst()) : "";
      if (LogLevels.mayBeError(level)) {
        List<Redacted> parts = redactor.redact(List.copyOf(records));
        String text = String.join("\n", parts.stream().map(Redacted::text).toList());
        if ((!query.errorsOnly() || LogLevels.isError(level, text))
            && text.toLowerCase(Locale.ROOT).contains(needle)) {
          keep(text, parts.stream().mapToInt(Redacted::count).sum());
        }
      }
      records.clear();
    }

    private void keep(String text, int count) {
      int most = Math.min(query.maxEntryChars(), query.maxChars());
      if (chars + Math.min(text.length(), most) > query.maxChars()) {
        outOfRoom = true;
        return;
      }
      String entry = text;
      if (text.length() > most) {
        entry =
            text.substring(0, Character.isLowSurrogate(text.charAt(most - 1)) ? most - 2 : most - 1)
                + "…";
        cut = true;
      }
      entries.addFirst(entry);
      chars += entry.length();
      redacted += count;
    }

    LogTail result(@Nullable String notSearched) {
      if (!records.isEmpty() && !isFull()) {
        finishEntry();
      }
      List<String> warnings = new ArrayList<>();
      if (cut) {
        warnings.add("Long entries were cut; they end in ….");
      }
      if (outOfRoom) {
        warnings.add(
            "Older entries were left out to fit the reply. Ask for errors only, or filter by text.");
      }
      if (notSearched != null) {
        warnings.add(notSearched);
      }
      return new LogTail(List.copyOf(entries), redacted, cut || outOfRoom, warnings);
    }
  }
}
