package dev.sqlveil.cli;

import dev.sqlveil.cli.jdbc.PasswordSource;
import dev.sqlveil.guard.PolicyException;
import dev.sqlveil.guard.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.security.auth.login.CredentialException;
import org.jspecify.annotations.Nullable;

/**
 * What a config file points to: paths, {@code ${env:NAME}}, {@code ${file:PATH}} and {@code
 * ${command:LINE}}.
 */
record References(Path folder, Terminal terminal) {
  static final String ADVICE =
      "write `password: ${env:DB_PASSWORD}` or `password: ${file:PATH}`, and keep the password there";

  private static final Pattern REFERENCE =
      Pattern.compile("(?s)\\$\\{(env(?=:[^}]+}\\s*$)|file|command):\\s*(\\S.*)}\\s*");

  static boolean isReference(Setting setting) {
    return setting.isText() && isReference(setting.text());
  }

  static boolean isReference(String text) {
    return REFERENCE.matcher(text).matches();
  }

  /** The value that a reference stands for; any other text as it is. */
  String resolve(Setting setting) {
    Matcher reference = REFERENCE.matcher(setting.text());
    if (!reference.matches()) {
      return setting.text();
    }
    String kind = reference.group(1);
    String name = reference.group(2).strip();
    if (kind.equals("env")) {
      String value = terminal.variable(name);
      if (value.isEmpty()) {
        throw setting.error("the environment variable " + name + " is not set");
      }
      return value;
    }
    try {
      return kind.equals("file")
          ? PasswordFiles.read(path(name))
          : SecretCommand.run(name, folder, terminal.environment());
    } catch (IOException failure) {
      // A command line may itself hold a secret.
      String subject = kind.equals("file") ? name : "the command failed";
      throw setting.error(subject + ": " + CommandException.reason(failure));
    }
  }

  /** Null for a command, which is not run until a connection needs it. */
  @Nullable String resolveUnlessCommand(Setting setting) {
    return setting.text().startsWith("${command:") ? null : resolve(setting);
  }

  /** Resolves a reference anew each time. */
  PasswordSource source(Setting setting) {
    return () -> {
      try {
        return resolve(setting);
      } catch (PolicyException unavailable) {
        terminal.note(String.valueOf(unavailable.getMessage()));
        throw new CredentialException();
      }
    };
  }

  /** The file that a {@code ${file:PATH}} reference names. */
  Optional<Path> file(Setting setting) {
    Matcher reference = REFERENCE.matcher(setting.text());
    return reference.matches() && reference.group(1).equals("file")
        ? Optional.of(path(reference.group(2).strip()))
        : Optional.empty();
  }

  Path path(String text) {
    return text.startsWith("~/")
        ? new UserFolders(terminal).home().resolve(text.substring(2))
        : folder.resolve(text);
  }
}
