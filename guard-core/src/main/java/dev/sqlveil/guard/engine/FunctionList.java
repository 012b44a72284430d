package dev.sqlveil.guard.engine;

import dev.sqlveil.guard.syntax.Phrase;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An engine's built-in functions, read from the data file beside this class. */
public final class FunctionList {

  /** The sections of the file. */
  public enum Kind {
    SCALAR,
    VOLATILE,
    AGGREGATE,
    WINDOW,
    SET,
    REFUSED
  }

  /**
   * What a function returns.
   *
   * @param columns its named result columns
   * @param anyColumns whether the result may be a record whose columns the list cannot name
   */
  public record Entry(Kind kind, List<String> columns, boolean anyColumns) {}

  private final Map<String, Entry> entries = new HashMap<>(8192);
  private final Set<String> resultColumns = new HashSet<>();

  FunctionList(String resource) {
    Entry plain = new Entry(Kind.REFUSED, List.of(), false);
    for (String line : read(resource).lines().toList()) {
      if (line.startsWith("[")) {
        Kind kind = Kind.valueOf(line.substring(1, line.indexOf(']')).toUpperCase(Locale.ROOT));
        plain = new Entry(kind, List.of(), false);
      } else if (!line.startsWith("#")) {
        for (String word : Phrase.words(line)) {
          add(word, plain);
        }
      }
    }
  }

  private static String read(String resource) {
    try (InputStream in =
        Objects.requireNonNull(FunctionList.class.getResourceAsStream(resource), resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(String word, Entry plain) {
    int open = word.indexOf('(');
    if (open < 0) {
      entries.put(word, plain);
      return;
    }
    boolean any = word.endsWith("(*)");
    List<String> columns =
        any ? List.of() : List.of(word.substring(open + 1, word.length() - 1).split(",", -1));
    resultColumns.addAll(columns);
    entries.put(word.substring(0, open), new Entry(plain.kind(), columns, any));
  }

  public @Nullable Entry find(String name) {
    return entries.get(name);
  }

  /** Whether some function has a result column of this name. */
  public boolean hasResultColumn(String name) {
    return resultColumns.contains(name);
  }

  public List<String> allowedNames() {
    return entries.entrySet().stream()
        .filter(entry -> entry.getValue().kind() != Kind.REFUSED)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
