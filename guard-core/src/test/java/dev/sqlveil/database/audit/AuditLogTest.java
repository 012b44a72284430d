package dev.sqlveil.database.audit;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sqlveil.database.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
  private static final int RECORDS_PER_WRITER = 1000;

  @TempDir Path folder;

  private static AuditRecord record(String user, int rows) {
    return new AuditRecord(
        Instant.parse("2026-05-01T10:00:00.123Z"),
        "cli",
        user,
        "line\nbreak é",
        "run_select",
        "shop",
        List.of("sql"),
        3,
        rows,
        80,
        AuditRecord.OK,
        false,
        List.of("public.customers"),
        List.of("public.customers.email"));
  }

  private static List<AuditRecord> read(AuditLog log) throws IOException {
    List<AuditRecord> records = new ArrayList<>();
    log.read(records::add);
    return records;
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theFirstRecordMakesAFileThatOnlyItsOwnerReads() throws IOException {
    Path file = folder.resolve("state/audit.jsonl");
    AuditLog log = AuditLog.at(file);
    assertThat(read(log)).isEmpty();
    assertThat(folder).isEmptyDirectory();

    log.record(record("a", 1));

    assertThat(read(log)).containsExactly(record("a", 1));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void noRecordGoesToAFileThatWasReplacedOrDeleted() throws IOException {
    Path file = folder.resolve("audit.jsonl");
    AuditLog log = AuditLog.at(file);
    log.record(record("a", 0));
    log.record(record("a", 1));
    Files.move(Files.copy(file, folder.resolve("copy")), file, REPLACE_EXISTING);
    log.record(record("a", 2));
    assertThat(read(log)).extracting(AuditRecord::rows).containsExactly(0, 1, 2);

    log.record(record("a", 2));
    Files.delete(file);
    log.record(record("a", 3));
    assertThat(read(log)).extracting(AuditRecord::rows).containsExactly(3);
  }

  @Test
  void aLineTornByAKillCostsNoOtherRecord() throws IOException {
    Path file = folder.resolve("audit.jsonl");
    AuditLog log = AuditLog.at(file);
    String line = record("torn", 0).json();
    List<AuditRecord> written = new ArrayList<>();
    for (int length = 1; length < line.length(); length += 7) {
      written.add(record("a", length));
      log.record(record("a", length));
      Files.writeString(file, line.substring(0, length), APPEND);
    }
    assertThat(read(log)).isEqualTo(written);
  }

  @Test
  void rotationKeepsTheNewestRecordsInOrder() throws IOException {
    var log = new AuditLog(folder.resolve("audit.jsonl"), 1);
    for (int rows = 0; rows < 10; rows++) {
      log.record(record("a", rows));
    }
    assertThat(read(log)).extracting(AuditRecord::rows).containsExactly(4, 5, 6, 7, 8, 9);
  }

  @Test
  void anInterruptedThreadStillWrites() throws IOException {
    AuditLog log = AuditLog.at(folder.resolve("audit.jsonl"));
    Thread.currentThread().interrupt();
    try {
      log.record(record("a", 1));
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(read(log)).hasSize(1);
  }

  @Test
  void aNewerFormatIsReportedRatherThanSkipped() throws IOException {
    Path file = Files.writeString(folder.resolve("audit.jsonl"), "{\"version\":2}\n");
    assertThatIOException()
        .isThrownBy(() -> read(AuditLog.at(file)))
        .withMessageContaining("newer");
  }

  @Test
  void processesAndThreadsThatRotateOneLogLoseNothing() throws Exception {
    Path file = folder.resolve("audit.jsonl");
    List<Process> writers = new ArrayList<>();
    for (String user : List.of("a", "b", "c")) {
      writers.add(Fixtures.childJvm(Writer.class, file.toString(), user).start());
    }
    for (Process writer : writers) {
      assertThat(writer.inputReader().lines()).isEmpty();
      assertThat(writer.waitFor()).isZero();
    }

    assertThat(read(AuditLog.at(file))).hasSize(3 * RECORDS_PER_WRITER).doesNotHaveDuplicates();
    assertThat(folder.resolve("audit.jsonl.3")).exists();
  }

  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      var log = new AuditLog(Path.of(arguments[0]), 250_000);
      IntStream.range(0, RECORDS_PER_WRITER)
          .parallel()
          .forEach(
              rows -> {
                try {
                  log.record(record(arguments[1], rows));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
    }
  }
}
