package dev.sqlveil.cli.edit;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;

/** Writes files whole or not at all. A new file can be read only by its owner. */
public final class SafeFiles {
  private SafeFiles() {}

  /** Keeps an existing file's permissions, and writes through a symbolic link. */
  public static void write(Path file, String text) throws IOException {
    write(file, text, draft -> {});
  }

  /** As {@link #write(Path, String)}, unless {@code check} throws at the sight of the draft. */
  public static void write(Path file, String text, Consumer<Path> check) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file.toAbsolutePath();
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(file.toString());
    }
    Path folder = target.resolveSibling("");
    createFolders(folder);
    Path draft = Files.createTempFile(folder, ".sqlveil-", ".tmp");
    try {
      if (exists) {
        Files.copy(
            target, draft, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
      }
      Files.writeString(
          draft,
          text,
          StandardOpenOption.WRITE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.SYNC);
      check.accept(draft);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Copies a file to the first free name of FILE.bak, FILE.bak.2 and so on. */
  public static Path backUp(Path file) throws IOException {
    Path backup = file.resolveSibling(file.getFileName() + ".bak");
    for (int i = 2; Files.exists(backup, LinkOption.NOFOLLOW_LINKS); i++) {
      backup = file.resolveSibling(file.getFileName() + ".bak." + i);
    }
    return Files.copy(file, backup, StandardCopyOption.COPY_ATTRIBUTES);
  }

  /** Creates those that are missing, for their owner alone. */
  public static void createFolders(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectories(folder);
    }
  }
}
