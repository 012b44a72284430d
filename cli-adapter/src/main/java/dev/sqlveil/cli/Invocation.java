package dev.sqlveil.cli;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** How this installation is started from any folder, for commands that others will run. */
final class Invocation {
  /** Set by the launchers to their own path. */
  private static final String LAUNCHER = System.getProperty("sqlveil.launcher", "");

  private Invocation() {}

  static boolean hasLauncher() {
    return !LAUNCHER.isEmpty();
  }

  /** The program, then its arguments. */
  static List<String> of(List<String> arguments) {
    List<String> words = new ArrayList<>();
    if (hasLauncher()) {
      words.add(LAUNCHER);
    } else {
      words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      words.add("-cp");
      words.add(
          Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
              .map(entry -> new File(entry).getAbsolutePath())
              .collect(joining(File.pathSeparator)));
      words.add("dev.sqlveil.cli.Main");
    }
    words.addAll(arguments);
    return words;
  }

  /** As a line to paste into a shell. */
  static String line(String... arguments) {
    return of(List.of(arguments)).stream().map(Invocation::quote).collect(joining(" "));
  }

  private static String quote(String word) {
    if (UserFolders.onWindows()) {
      return word.matches("[\\w.:\\\\/-]+") ? word : '"' + word + '"';
    }
    return word.matches("[\\w.:/-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
