package dev.sqlveil.schema.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Reads this package's resource files: words between spaces, with {@code #} comment lines. */
final class WordLists {
  private WordLists() {}

  static List<List<String>> lines(String resource) {
    try (InputStream in = Objects.requireNonNull(WordLists.class.getResourceAsStream(resource))) {
      List<List<String>> lines = new ArrayList<>();
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        if (!line.isBlank() && !line.startsWith("#")) {
          lines.add(List.of(line.split(" ", -1)));
        }
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Set<String> words(String resource) {
    Set<String> words = new HashSet<>();
    lines(resource).forEach(words::addAll);
    return words;
  }
}
