package dev.sqlveil.redaction;

import java.io.IOException;
import java.util.List;

/** Reads the files of cases in which «this» is to be hidden. */
final class MarkedCases {
  private MarkedCases() {}

  static List<String> read(String file) throws IOException {
    return Resources.lines(file).stream()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
        .map(line -> line.replace("⏎", "\n").replace("→", "\t").replace("¦", ""))
        .toList();
  }

  static String input(String marked) {
    return marked.replaceAll("[«»‹›]", "");
  }

  static String expected(String marked) {
    return marked.replaceAll("«( *).*?»", "$1<redacted>").replaceAll("‹.*?›", "\"<redacted>\"");
  }
}
