package dev.sqlveil.redaction;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Finds the files of a log that is rotated. */
final class LogFiles {
  private static final Pattern PACKED = Pattern.compile(".*\\.(gz|bz2|xz|zst|zip|lz4)");

  private record Dated(Path path, FileTime modified) {}

  private LogFiles() {}

  /** The current file, then the rotated ones that are not compressed, newest first. */
  static List<Path> newestFirst(Path path) throws IOException {
    String name = String.valueOf(path.getFileName());
    Path folder = Objects.requireNonNullElse(path.toAbsolutePath().getParent(), path);
    boolean wildcard = name.contains("*");
    Pattern names =
        Pattern.compile(
            wildcard
                ? Pattern.quote(name).replace("*", "\\E.*\\Q")
                : Pattern.quote(name) + "[.-]\\d[\\d._-]*");
    List<Dated> found = new ArrayList<>();
    if (wildcard || Files.isReadable(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
        for (Path file : files) {
          String other = String.valueOf(file.getFileName());
          if (names.matcher(other).matches()
              && !PACKED.matcher(other).matches()
              && Files.isRegularFile(file)) {
            found.add(new Dated(file, FileTime.fromMillis(file.toFile().lastModified())));
          }
        }
      } catch (DirectoryIteratorException e) {
        throw new IOException(e);
      }
    }
    // At equal times, a higher date in the name is newer, and a higher number after it older.
    Comparator<Dated> byName = Comparator.comparing(Dated::path);
    found.sort(
        Comparator.comparing(Dated::modified)
            .reversed()
            .thenComparing(wildcard ? byName.reversed() : byName));
    List<Path> paths = new ArrayList<>(found.stream().map(Dated::path).toList());
    if (Files.isRegularFile(path)) {
      paths.add(0, path);
    }
    return paths;
  }

  static boolean isPacked(Path path) {
    return PACKED.matcher(String.valueOf(path.getFileName())).matches();
  }
}
