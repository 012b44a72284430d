package dev.sqlveil.cli;

import dev.sqlveil.database.ReadOnlyLogin;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Print the SQL for a read-only login that cannot see denied tables. Connect with a login"
            + " that sees every table. Nothing is changed.",
    sortOptions = false)
final class GrantCommand implements Action {
  @Option(
      names = {"--login", "--user"},
      paramLabel = "NAME",
      description = "The login to make. Default: sqlveil_reader.")
  String name = "sqlveil_reader";

  @Option(
      names = "--login-password-file",
      paramLabel = "FILE",
      description = "A file that holds its password. Default: a random one, shown in the SQL.")
  @Nullable Path passwordFile;

  @Option(
      names = "--host",
      paramLabel = "PATTERN",
      description = "Where it may connect from, on MySQL and MariaDB. Default: anywhere.")
  String host = "%";

  @Option(
      names = "--update",
      description = "The login exists: replace its rights after the schema or policy has changed.")
  boolean update;

  @Mixin OneDatabase target = new OneDatabase();

  @Override
  public int run(Terminal terminal) throws IOException {
    ReadOnlyLogin login = login();
    ReadOnlyLogin.Script script;
    try (OpenDatabase database = target.open(terminal)) {
      script = login.script(database.pool(), database.connection().policy());
    }
    terminal.print(script.sql());
    terminal.out().flush();
    script.warnings().forEach(terminal::note);
    return script.warnings().isEmpty() ? FINE : FINDINGS;
  }

  private ReadOnlyLogin login() {
    if (update && passwordFile != null) {
      throw new CommandException("--update keeps the password; leave out --login-password-file");
    }
    try {
      return (update ? ReadOnlyLogin.update(name) : ReadOnlyLogin.create(name, password()))
          .from(host);
    } catch (IllegalArgumentException unsafe) {
      throw new CommandException(String.valueOf(unsafe.getMessage()));
    } catch (IOException unreadable) {
      throw CommandException.of("--login-password-file", unreadable);
    }
  }

  private String password() throws IOException {
    if (passwordFile != null) {
      return PasswordFiles.read(passwordFile);
    }
    byte[] random = new byte[18];
    new SecureRandom().nextBytes(random);
    // The prefix satisfies servers that ask for every class of character.
    return "Sv1-" + Base64.getUrlEncoder().encodeToString(random);
  }
}
