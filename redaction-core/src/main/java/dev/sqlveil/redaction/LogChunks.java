package dev.sqlveil.redaction;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Reads a file's records from its end towards its start. */
final class LogChunks implements Closeable {
  private static final int CHUNK = 64 * 1024;
  private static final int LONGEST_VALUE = 2 << 20;

  private final FileChannel channel;
  private long end;
  private long bytesRead;

  LogChunks(Path file) throws IOException {
    channel = FileChannel.open(file);
    end = channel.size();
  }

  boolean isAtStart() {
    return end == 0;
  }

  /** The bytes between the end of the file and the earliest record given out. */
  long bytesRead() {
    return bytesRead;
  }

  /**
   * The whole records before those already read, oldest first; none if they need more than {@code
   * budget} bytes.
   */
  List<LogRecord> previous(long budget) throws IOException {
    for (long size = Math.min(CHUNK, budget);
        size > 0;
        size = size == budget ? 0 : Math.min(size * 4, budget)) {
      long start = Math.max(0, end - size);
      String text = read(start, end);
      List<LogRecord> records = LogRecord.split(text);
      int first = start == 0 ? 0 : firstWhole(records);
      if (start > 0 && mayStartInValue(records)) {
        while (first < records.size() && records.get(first).start() < LONGEST_VALUE) {
          first++;
        }
      }
      if (start == 0 || first < records.size()) {
        long newEnd = start == 0 ? 0 : start + records.get(first).start();
        if (bytesRead == 0 && !text.isEmpty() && !text.endsWith("\n")) {
          LogRecord last = records.remove(records.size() - 1);
          records.add(new LogRecord(last.start(), last.text(), last.format(), true));
        }
        bytesRead += end - newEnd;
        end = newEnd;
        return records.subList(first, records.size()).stream()
            .map(LogChunks::decode)
            .filter(record -> !record.text().isBlank())
            .toList();
      }
    }
    return List.of();
  }

  /** A chunk may start inside a statement, whose lines must not pass for records. */
  private int firstWhole(List<LogRecord> records) throws IOException {
    boolean marked =
        records.stream().skip(1).anyMatch(record -> record.format() != LogFormat.UNMARKED)
            || LogRecord.split(read(0, Math.min(end, 4096))).stream()
                .anyMatch(LogChunks::isFromDatabase);
    int first = 1;
    while (marked && first < records.size() && records.get(first).format() == LogFormat.UNMARKED) {
      first++;
    }
    return first;
  }

  /** The end of a value whose lines imitate MySQL's headers leaves a quote without its partner. */
  private static boolean mayStartInValue(List<LogRecord> records) {
    return records.stream().anyMatch(record -> MysqlQuotes.isHeader(record.text(), record.format()))
        && records.stream().skip(1).anyMatch(record -> MysqlQuotes.isUnpaired(record.text()));
  }

  private static boolean isFromDatabase(LogRecord record) {
    return switch (record.format()) {
      case UNMARKED -> record.text().contains(" started with:"); // MySQL's general and slow logs.
      case OTHER -> LogMessages.startOfSql(record.text()) >= 0;
      default -> true;
    };
  }

  /** One character a byte, so that positions are offsets. A file cut meanwhile gives less. */
  private String read(long from, long to) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate((int) (to - from));
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, from + buffer.position()) < 0) {
        break;
      }
    }
    // Truncating a file that is being written leaves a hole of zeros, which ends in a new line.
    byte[] bytes = buffer.array();
    for (int i = 0; i < buffer.position(); i++) {
      if (bytes[i] == 0) {
        bytes[i] = (byte) (i + 1 < bytes.length && bytes[i + 1] == 0 ? ' ' : '\n');
      }
    }
    return new String(bytes, 0, buffer.position(), StandardCharsets.ISO_8859_1);
  }

  private static LogRecord decode(LogRecord record) {
    String text =
        new String(record.text().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8)
            .stripTrailing()
            .replace("\r\n", "\n");
    if (text.startsWith("\uFEFF")) {
      return new LogRecord(
          record.start(),
          text.substring(1),
          LogFormat.ofLine(text.substring(1)),
          record.unfinished());
    }
    return new LogRecord(record.start(), text, record.format(), record.unfinished());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
