package dev.sqlveil.cli;

import dev.sqlveil.guard.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a config file points to: paths, {@code ${env:NAME}} and {@code ${file:PATH}}. */
record References(Path folder, Terminal terminal) {
  static final String ADVICE =
      "write `password: ${env:DB_PASSWORD}` or `password: ${file:PATH}`, and keep the password there";

  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):([^}]+)}");

  static boolean isReference(Setting setting) {
    return setting.isText() && REFERENCE.matcher(setting.text()).matches();
  }

  /** The value that a reference stands for; any other text as it is. */
  String resolve(Setting setting) {
    Matcher reference = REFERENCE.matcher(setting.text());
    if (!reference.matches()) {
      return setting.text();
    }
    String name = reference.group(2);
    if (reference.group(1).equals("env")) {
      String value = terminal.variable(name);
      if (value.isEmpty()) {
        throw setting.error("the environment variable " + name + " is not set");
      }
      return value;
    }
    try {
      return TextFiles.read(path(name)).replaceFirst("[\\r\\n]+$", "");
    } catch (IOException unreadable) {
      throw setting.error(name + ": " + CommandException.reason(unreadable));
    }
  }

  Path path(String text) {
    if (text.startsWith("~/")) {
      String home = terminal.environment().getOrDefault("HOME", System.getProperty("user.home"));
      return Path.of(home, text.substring(2));
    }
    return folder.resolve(text);
  }
}
