package dev.sqlveil.cli;

import dev.sqlveil.cli.edit.EditException;
import dev.sqlveil.cli.edit.SafeFiles;
import dev.sqlveil.cli.edit.YamlDocument;
import dev.sqlveil.guard.PolicyException;
import dev.sqlveil.guard.Setting;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The config file that the {@code connections} commands work on. */
final class SavedConnections {
  private static final String NEW_FILE = "version: 1\n";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Default: sqlveil/config.yaml under $XDG_CONFIG_HOME or ~/.config.")
  @Nullable Path config;

  Path file(Terminal terminal) {
    return config == null ? new UserFolders(terminal).defaultConfig() : config.toAbsolutePath();
  }

  ConfigFile read(Terminal terminal) {
    return new ConfigFile(file(terminal), terminal);
  }

  /**
   * Changes the file only if it is still a valid config afterwards. One process edits at a time.
   */
  void edit(Terminal terminal, UnaryOperator<YamlDocument> change) {
    Path file = file(terminal);
    try (FileChannel lock = openLock(terminal)) {
      var unused = lock.lock();
      String text = Files.exists(file) ? Files.readString(file) : NEW_FILE;
      String mark = text.startsWith("\ufeff") ? "\ufeff" : "";
      String edited = change.apply(new YamlDocument(text.substring(mark.length()))).text();
      SafeFiles.write(file, mark + edited, draft -> check(draft, file, terminal));
    } catch (EditException unsafe) {
      throw new CommandException(file + ": " + unsafe.getMessage() + "; change it by hand");
    } catch (IOException failure) {
      throw CommandException.of(file, failure);
    }
  }

  private static FileChannel openLock(Terminal terminal) {
    Path folder = new UserFolders(terminal).own();
    try {
      SafeFiles.createFolders(folder);
      return FileChannel.open(
          folder.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (IOException unwritable) {
      throw CommandException.of(folder, unwritable);
    }
  }

  private static void check(Path draft, Path file, Terminal terminal) {
    try {
      new ConfigFile(Setting.read(draft), file, terminal).check();
    } catch (PolicyException invalid) {
      throw new CommandException(
          "nothing was changed, since the config would then be wrong: "
              + String.valueOf(invalid.getMessage()).replace(draft.toString(), file.toString()));
    }
  }
}
