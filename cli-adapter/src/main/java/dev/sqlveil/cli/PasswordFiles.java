package dev.sqlveil.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlveil.cli.edit.SafeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Files that hold one password. Those that sqlveil writes are private, and start with a version.
 */
final class PasswordFiles {
  private static final String MARK = "# sqlveil password, version ";
  private static final String HEADER = MARK + "1\n";

  private PasswordFiles() {}

  /** Named after its use, so that a password is never sent to another URL than its own. */
  static Path locate(Terminal terminal, String name, String use) {
    String id = UUID.nameUUIDFromBytes(use.getBytes(UTF_8)).toString().replace("-", "");
    return folder(terminal).resolve(name + "-" + id.substring(16));
  }

  static Path folder(Terminal terminal) {
    return new UserFolders(terminal).own().resolve("passwords");
  }

  static void write(Path file, String password) {
    try {
      SafeFiles.write(file, HEADER + password + "\n");
    } catch (IOException unwritable) {
      throw CommandException.of(file, unwritable);
    }
  }

  /** Reads one of ours, or any file that holds just the secret. */
  static String read(Path file) throws IOException {
    String text = TextFiles.read(file).replace("\r\n", "\n");
    if (text.startsWith(HEADER)) {
      text = text.substring(HEADER.length());
    } else if (text.startsWith(MARK)) {
      throw new IOException("written by a newer release of sqlveil");
    }
    return withoutLineEnds(text);
  }

  static String withoutLineEnds(String text) {
    int end = text.length();
    while (end > 0 && "\r\n".indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return text.substring(0, end);
  }
}
