package dev.sqlveil.schema.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.sqlveil.schema.Catalog;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * Writes a catalog as JSON that is fit for version control, and reads it back.
 *
 * <pre>{@code
 * Files.writeString(file, Snapshots.toJson(Catalogs.read(connection, Set.of())));
 * Catalog catalog = Snapshots.read(file);
 * }</pre>
 *
 * <p>The same schema always gives the same text, with a line for each column, index and key. It
 * holds no URL, login, rows, row estimates or object ids. Thread-safe.
 */
public final class Snapshots {
  static final String FORMAT = "sqlveil-schema";
  static final int FORMAT_VERSION = 1;

  private Snapshots() {}

  /** With defaults, checks, comments and view bodies as they stand in the catalog. */
  public static String toJson(Catalog catalog) {
    return toJson(catalog, UnaryOperator.identity());
  }

  /**
   * For a snapshot that leaves the machine.
   *
   * @param redactor applied to each default, expression, comment and view body, any of which may
   *     have a secret written into it
   */
  public static String toJson(Catalog catalog, UnaryOperator<String> redactor) {
    return new SnapshotWriter(redactor).write(catalog);
  }

  /**
   * The catalog in a snapshot, with ids of 0 and unknown row estimates.
   *
   * @throws SnapshotException if the text is not a snapshot, or one in a newer format
   */
  public static Catalog parse(String json) {
    try {
      return read(new ByteArrayInputStream(json.getBytes(UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Like {@link #parse}, for a file.
   *
   * @throws SnapshotException if the file is not a snapshot, or one in a newer format
   */
  public static Catalog read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in);
    } catch (SnapshotException e) {
      throw new SnapshotException(file + ": " + e.getMessage());
    }
  }

  private static Catalog read(InputStream in) throws IOException {
    JsonMapper json =
        JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    try {
      return SnapshotReader.read(json.readTree(in));
    } catch (JsonProcessingException e) {
      // The parser's message quotes the input, which may be another file given by mistake.
      JsonLocation at = e.getLocation();
      throw new SnapshotException(
          "not a schema snapshot: malformed JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
    }
  }
}
