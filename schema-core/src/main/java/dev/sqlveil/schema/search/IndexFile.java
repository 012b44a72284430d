package dev.sqlveil.schema.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.schema.Relation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a {@link TermIndex} on disk. The layout is a line with the format's version, the SHA-256 of
 * the texts indexed, the index, and a CRC-32 of all that.
 */
final class IndexFile {
  /** Raise the version whenever {@link Indexer} or {@link Words} would give another index. */
  private static final byte[] FORMAT = "sqlveil search index 1\n".getBytes(UTF_8);

  private static final int LARGEST_FILE = 256 << 20;

  private IndexFile() {}

  static TermIndex readOrBuild(Path file, List<Relation> tables) {
    byte[] header = header(tables);
    TermIndex index = read(file, header, tables.size());
    if (index == null) {
      index = Indexer.index(tables);
      try {
        write(file, encode(header, index));
      } catch (IOException e) {
        // A full disk or a read-only home folder costs only the next start's time.
      }
    }
    return index;
  }

  private static byte[] header(List<Relation> tables) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
    StringBuilder texts = new StringBuilder();
    for (Relation table : tables) {
      texts.setLength(0);
      Indexer.forEachText(
          table, (place, text) -> texts.append(place).append(text.length()).append(text));
      digest.update(texts.toString().getBytes(UTF_8));
    }
    return ByteBuffer.allocate(FORMAT.length + digest.getDigestLength())
        .put(FORMAT)
        .put(digest.digest())
        .array();
  }

  private static @Nullable TermIndex read(Path file, byte[] header, int tableCount) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_FILE) {
        return null;
      }
      byte[] bytes = Files.readAllBytes(file);
      int end = bytes.length - Integer.BYTES;
      if (end < header.length
          || !Arrays.equals(bytes, 0, header.length, header, 0, header.length)
          || checksum(bytes, end) != ByteBuffer.wrap(bytes).getInt(end)) {
        return null;
      }
      return decode(ByteBuffer.wrap(bytes, header.length, end - header.length), tableCount);
    } catch (IOException | RuntimeException damaged) {
      return null;
    }
  }

  private static TermIndex decode(ByteBuffer in, int tableCount) {
    String[] terms = getStrings(in);
    String[] words = getStrings(in);
    int[] wordTerms = getInts(in);
    for (int i = 0; i < words.length; i++) {
      Objects.checkIndex(wordTerms[i], terms.length);
    }
    int[][] postings = new int[terms.length][];
    for (int i = 0; i < postings.length; i++) {
      postings[i] = getInts(in);
      for (int posting : postings[i]) {
        Objects.checkIndex(TermIndex.table(posting), tableCount);
      }
    }
    return new TermIndex(terms, postings, words, wordTerms);
  }

  private static byte[] encode(byte[] header, TermIndex index) {
    byte[] terms = String.join(" ", index.terms).getBytes(UTF_8);
    byte[] words = String.join(" ", index.words).getBytes(UTF_8);
    // Three lengths and the checksum, then each list of postings with its length.
    int ints = 4 + index.wordTerms.length;
    for (int[] postings : index.postings) {
      ints += 1 + postings.length;
    }
    ByteBuffer out =
        ByteBuffer.allocate(header.length + terms.length + words.length + ints * Integer.BYTES);
    out.put(header).putInt(terms.length).put(terms).putInt(words.length).put(words);
    putInts(out, index.wordTerms);
    for (int[] postings : index.postings) {
      putInts(out, postings);
    }
    return out.putInt(checksum(out.array(), out.position())).array();
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder)) {
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } else {
        Files.createDirectories(folder);
      }
    }
    // Temporary files are made with mode 0600.
    Path draft = Files.createTempFile(folder, "index", ".tmp");
    try {
      Files.write(draft, bytes);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String[] getStrings(ByteBuffer in) {
    byte[] bytes = new byte[getLength(in, 1)];
    in.get(bytes);
    return bytes.length == 0 ? new String[0] : new String(bytes, UTF_8).split(" ", -1);
  }

  private static int[] getInts(ByteBuffer in) {
    int[] values = new int[getLength(in, Integer.BYTES)];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.getInt();
    }
    return values;
  }

  private static int getLength(ByteBuffer in, int itemBytes) {
    return Objects.checkIndex(in.getInt(), in.remaining() / itemBytes + 1);
  }

  private static void putInts(ByteBuffer out, int[] values) {
    out.putInt(values.length);
    for (int value : values) {
      out.putInt(value);
    }
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
