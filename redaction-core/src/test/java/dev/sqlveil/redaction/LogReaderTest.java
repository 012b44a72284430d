package dev.sqlveil.redaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogReaderTest {
  private static final String TIME = "2024-01-04 09:00:00 UTC [1] ";
  private static final String FAILURE =
      TIME
          + "ERROR:  duplicate key\n"
          + TIME
          + "DETAIL:  Key (n)=(Ada) already exists.\n"
          + TIME
          + "STATEMENT:  INSERT INTO t\n\tVALUES ('Ada')\n";
  private static final String REDACTED_FAILURE = FAILURE.replace("Ada", "<redacted>").strip();

  @TempDir Path folder;

  private LogTail tail(String name, LogQuery query) throws IOException {
    return LogReader.of(folder.resolve(name), Redactor.defaults()).tail(query);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void givesAnErrorWithItsDetailsFromFarBack() throws IOException {
    write("db.log", FAILURE + (TIME + "LOG:  no ERROR here\n").repeat(20_000));

    assertThat(tail("db.log", LogQuery.latest(5).onlyErrors()))
        .isEqualTo(new LogTail(List.of(REDACTED_FAILURE), 2, false, List.of()));
  }

  @Test
  void losesAndRepeatsNothingBetweenChunks() throws IOException {
    List<String> entries = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      entries.add(
          TIME
              + "LOG:  é"
              + i
              + (i % 3 == 0 ? "\n\tmore" : "")
              + (i % 2 == 0 ? "\n" + TIME + "HINT:  ü" : ""));
    }
    write("db.log", "\uFEFF" + String.join("\n", entries).replace("\n", "\r\n"));

    assertThat(tail("db.log", new LogQuery(9999, false, "", 200, 9_999_999)).entries())
        .isEqualTo(entries);
  }

  @Test
  void aFilterCannotConfirmAGuess() throws IOException {
    write("db.log", FAILURE);

    assertThat(tail("db.log", LogQuery.latest(5).containing("Ada")).entries()).isEmpty();
    assertThat(tail("db.log", LogQuery.latest(5).containing("DUPLICATE")).entries()).hasSize(1);
  }

  @Test
  void aStatementLongerThanAChunkIsReadFromItsStart() throws IOException {
    write(
        "general.log",
        "2024-01-04T09:00:00.1Z\t    8 Query\tINSERT INTO t VALUES ('\n"
            + "canary\n".repeat(100_000)
            + "')\n");

    LogTail tail = tail("general.log", LogQuery.latest(5));

    assertThat(tail.entries()).singleElement().asString().hasSize(2000).doesNotContain("canary");
    assertThat(tail.truncated()).isTrue();
  }

  @Test
  void readsOnlyTheEndOfAHugeFile() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("db.log").toFile(), "rw")) {
      file.seek(5L << 30);
      file.writeBytes(FAILURE);
    }

    LogTail tail = tail("db.log", LogQuery.latest(5));

    assertThat(tail.entries()).containsExactly(REDACTED_FAILURE);
    assertThat(tail.warnings()).singleElement().asString().contains("16 MiB");
  }

  @Test
  void followsRotation() throws IOException {
    Files.move(write("app.log", "one\ntwo\n"), folder.resolve("app.log.1"));
    write("app.log.2.gz", "packed");
    write("app.log.secret", "other");
    assertThat(tail("app.log", LogQuery.latest(5)).entries()).containsExactly("one", "two");

    write("app.log", "three\n");
    assertThat(tail("app.log", LogQuery.latest(2)).entries()).containsExactly("two", "three");
  }

  @Test
  void aWildcardReadsTheNewestFileLast() throws IOException {
    Files.setLastModifiedTime(write("pg-Sun.log", "old\n"), FileTime.fromMillis(0));
    write("pg-Mon.log", "new\n");

    assertThat(tail("pg-*.log", LogQuery.latest(5)).entries()).containsExactly("old", "new");
  }

  @Test
  void keepsAKeyAndAStackTraceTogether() throws IOException {
    write(
        "app.log",
        "start\n-----BEGIN KEY-----\ncanary\n-----END KEY-----\nTraceback:\n  File x\nend\n");

    assertThat(tail("app.log", LogQuery.latest(5)).entries())
        .hasSize(4)
        .noneMatch(entry -> entry.contains("canary"));
    assertThat(tail("app.log", LogQuery.latest(5).onlyErrors()).entries())
        .containsExactly("Traceback:\n  File x");
  }

  @Test
  void linesPrintedBetweenRecordsAreEntries() throws IOException {
    write("app.log", "09:00:00 INFO start\none\ntwo\n");

    assertThat(tail("app.log", LogQuery.latest(2)).entries()).containsExactly("one", "two");
  }

  @Test
  void keepsTheNewestWhenTheReplyIsFull() throws IOException {
    write("app.log", "one\ntwo\nsix\n");

    LogTail tail = tail("app.log", new LogQuery(5, false, "", 100, 7));

    assertThat(tail.entries()).containsExactly("two", "six");
    assertThat(tail.truncated()).isTrue();
  }

  @Test
  void aHalfWrittenLineShowsNoPartOfASecret() throws IOException {
    for (String line :
        List.of(
            "paid with «4111 1111 1111 11»",
            "to «ada@exam»",
            "at mysql://app:«hunt»",
            "took 12 ms")) {
      write("app.log", MarkedCases.input(line));

      assertThat(tail("app.log", LogQuery.latest(1)).entries())
          .containsExactly(MarkedCases.expected(line));
      assertThat(tail("app.log", LogQuery.latest(1)).redacted())
          .isEqualTo(line.contains("«") ? 1 : 0);
    }
  }

  @Test
  void aLogStoredAsAValueStaysHiddenWhereverReadingStarts() throws IOException {
    String header = "2024-01-04T09:00:00.123456Z\t    8 Query\t";
    String value = (header + "canary\n").repeat(7000);
    write("general.log", header + "DO '\n" + value + "', 1\n" + header + "COMMIT\n");

    assertThat(tail("general.log", LogQuery.latest(5).containing("canary")).entries()).isEmpty();
    assertThat(tail("general.log", LogQuery.latest(1)).entries())
        .containsExactly(header + "COMMIT");
  }

  @Test
  void aMissingFileIsAnErrorWithoutItsPath() {
    assertThatIOException()
        .isThrownBy(() -> tail("none.log", LogQuery.latest(1)))
        .withMessage("The log file does not exist.");
  }
}
