package dev.sqlveil.cli;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One input of {@code check}, by the path that the user would recognise. */
record SqlFile(Path path) {
  private static final Path STANDARD_INPUT = Path.of(TextFiles.STANDARD_INPUT);

  /** The files named and those in the folders named, each once. No path means standard input. */
  static List<SqlFile> under(List<Path> paths) {
    Map<Path, SqlFile> files = new LinkedHashMap<>();
    for (Path path : paths.isEmpty() ? List.of(STANDARD_INPUT) : paths) {
      for (Path file : Files.isDirectory(path) ? inFolder(path) : List.of(path)) {
        files.putIfAbsent(file.toAbsolutePath().normalize(), new SqlFile(file));
      }
    }
    return List.copyOf(files.values());
  }

  private static List<Path> inFolder(Path folder) {
    List<Path> found = new ArrayList<>();
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!attributes.isOther()
                && file.toString().toLowerCase(Locale.ROOT).endsWith(".sql")) {
              found.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure) {
            if (failure instanceof FileSystemLoopException) {
              return FileVisitResult.CONTINUE;
            }
            throw CommandException.of(file, failure);
          }
        };
    try {
      Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (IOException failure) {
      throw CommandException.of(folder, failure);
    }
    found.sort(null);
    return found;
  }

  boolean isStandardInput() {
    return path.equals(STANDARD_INPUT);
  }

  String name() {
    return isStandardInput() ? "<stdin>" : path.toString();
  }

  String read(Terminal terminal) throws IOException {
    return isStandardInput() ? TextFiles.read(terminal.in()) : TextFiles.read(path);
  }
}
