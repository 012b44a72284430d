package dev.sqlveil.cli.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.sqlveil.schema.FileFault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file with a known extension, as it was at one moment.
 *
 * @param target where its links lead
 * @param stamp differs once the file, or the link to it, is changed or replaced
 * @param problem why DuckDB must not open it
 */
record DataFile(
    String table, Path entry, Path target, long bytes, String stamp, @Nullable String problem) {
  static final int MAX_FILES = 1000;

  private static final Pattern NAME =
      Pattern.compile("(?is)([^.~].*?)\\.(csv|tsv|json|jsonl|ndjson|parquet)(\\.gz|\\.zst)?");

  /** A guess that only decides how much of a file is sampled. */
  private static final int COMPRESSION_RATIO = 8;

  static boolean isNamedLikeOne(Path file) {
    return NAME.matcher(String.valueOf(file.getFileName())).matches();
  }

  /** The data files of a folder, without those of its subfolders; or the one file that is named. */
  static List<DataFile> at(Path place) throws FileFault {
    try {
      Path real = place.toRealPath();
      if (!Files.isDirectory(real)) {
        return List.of(of(parts(place).group(1), place, real));
      }
      List<Path> entries = entries(real);
      Map<String, Long> stems =
          entries.stream().collect(groupingBy(entry -> lower(parts(entry).group(1)), counting()));
      List<DataFile> files = new ArrayList<>();
      for (Path entry : entries) {
        String stem = parts(entry).group(1);
        // Neither namesake keeps the plain name, or a rule for one could pass to the other.
        String table =
            stems.getOrDefault(lower(stem), 0L) == 1
                ? stem
                : stem + entry.getFileName().toString().substring(stem.length()).replace('.', '_');
        files.add(of(table, entry, real));
      }
      return withoutClashes(files);
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw new FileFault("The folder or file no longer exists, or this user may not read it.");
    }
  }

  private static List<Path> entries(Path folder) throws IOException, FileFault {
    try (Stream<Path> all = Files.list(folder)) {
      List<Path> entries =
          all.filter(entry -> isNamedLikeOne(entry) && !Files.isDirectory(entry, NOFOLLOW_LINKS))
              .limit(MAX_FILES + 1)
              .sorted()
              .toList();
      if (entries.size() > MAX_FILES) {
        throw new FileFault("The folder holds more than 1,000 data files.");
      }
      return entries;
    }
  }

  private static List<DataFile> withoutClashes(List<DataFile> files) {
    Map<String, DataFile> byTable = new TreeMap<>();
    for (DataFile file : files) {
      byTable.merge(
          lower(file.table),
          file,
          (first, second) -> first.refused("Another file would make a table of the same name."));
    }
    return List.copyOf(byTable.values());
  }

  private static DataFile of(String table, Path entry, Path boundary) {
    var file = new DataFile(table, entry, entry, 0, stamp(entry), null);
    try {
      Path target = entry.toRealPath();
      if (!target.startsWith(boundary)) {
        return file.refused("It is a link that leads out of the folder, or nowhere.");
      }
      if (!Files.isRegularFile(target)) {
        return file.refused("It is not a regular file.");
      }
      if (!Files.isReadable(target)) {
        return file.refused("This user may not read it.");
      }
      long bytes = Files.size(target);
      file = new DataFile(table, entry, target, bytes, file.stamp, null);
      return bytes == 0 ? file.refused("It is empty.") : file;
    } catch (IOException e) {
      return file.refused("It is a link that leads out of the folder, or nowhere.");
    }
  }

  private DataFile refused(String cause) {
    return new DataFile(table, entry, target, bytes, stamp, cause);
  }

  /** Unlike the time of modification, that of the last change cannot be set back. */
  static String stamp(Path file) {
    boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
    String attributes = (unix ? "unix:ctime," : "") + "size,lastModifiedTime,fileKey";
    try {
      String own = Files.readAttributes(file, attributes, NOFOLLOW_LINKS).toString();
      return Files.isSymbolicLink(file) ? own + Files.readAttributes(file, attributes) : own;
    } catch (IOException gone) {
      return "";
    }
  }

  boolean isUnchanged() {
    return stamp(entry).equals(stamp);
  }

  String name() {
    return entry.getFileName().toString();
  }

  /** Such as {@code csv}, also for {@code .CSV.gz}. */
  String extension() {
    return lower(parts(entry).group(2));
  }

  long bytesOfText() {
    return parts(entry).group(3) == null ? bytes : bytes * COMPRESSION_RATIO;
  }

  /** DuckDB takes a path for a pattern, so {@code b[1].csv} would read {@code b1.csv}. */
  String pattern() {
    return target.toString().replaceAll("[*?\\[]", "[$0]");
  }

  private static Matcher parts(Path entry) {
    Matcher parts = NAME.matcher(String.valueOf(entry.getFileName()));
    if (!parts.matches()) {
      throw new IllegalArgumentException("Not named like a data file");
    }
    return parts;
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
