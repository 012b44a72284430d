package dev.sqlveil.cli.files;

import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;

/**
 * What the owner says about the files.
 *
 * @param headers the files whose first row, or whose keys, are names for certain
 * @param sampleAll whether types are found from all rows of a large file too
 * @param memoryLimit such as {@code 4GB}
 */
public record FileOptions(List<PathMatcher> headers, boolean sampleAll, String memoryLimit) {
  static final long SMALL_BYTES = 8 << 20;
  private static final int MEGABYTES_PER_THREAD = 256;

  public FileOptions {
    headers = List.copyOf(headers);
  }

  public static FileOptions defaults() {
    int threads = Runtime.getRuntime().availableProcessors();
    return new FileOptions(List.of(), false, Math.max(4, threads) * MEGABYTES_PER_THREAD + "MiB");
  }

  boolean vouchesFor(DataFile file) {
    Path name = file.entry().getFileName();
    return headers.stream().anyMatch(glob -> glob.matches(name));
  }

  boolean samplesAllOf(DataFile file) {
    return sampleAll || isSmall(file);
  }

  static boolean isSmall(DataFile file) {
    return file.bytesOfText() <= SMALL_BYTES;
  }
}
