package dev.sqlveil.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "remove",
    description = "Remove a saved connection, and the password that `add` stored for it.",
    sortOptions = false)
final class RemoveConnectionCommand implements Action {
  @Parameters(paramLabel = "NAME", description = "As `connections list` shows it.")
  String name = "";

  @Mixin SavedConnections saved = new SavedConnections();

  @Override
  public int run(Terminal terminal) throws IOException {
    ConfigFile config = saved.read(terminal);
    Optional<Path> password = config.passwordFile(name);
    saved.edit(
        terminal,
        text ->
            text.without("connections", name)
                .without("expose", name)
                .without("allow_writes", name));
    ConfigFile rest = saved.read(terminal);
    boolean oursAlone =
        password
                .filter(file -> file.normalize().startsWith(PasswordFiles.folder(terminal)))
                .isPresent()
            && rest.names().stream().map(rest::passwordFile).noneMatch(password::equals);
    if (oursAlone) {
      Files.deleteIfExists(password.orElseThrow());
    }
    terminal.print("Removed `" + name + "`. A running server keeps it until it is restarted.\n");
    return FINE;
  }
}
