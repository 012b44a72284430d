package dev.sqlveil.evidence;

import dev.sqlveil.testing.Engine;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * A generated text and its parameters. The text carries each value in a comment behind its
 * placeholder, so that it can be shrunk and kept as one line.
 */
record Parameterised(String sql, List<Object> values) {
  private static final Pattern MARK = Pattern.compile("\\?/\\*=(\\w+)\\*/");

  static String mark(Object value) {
    return "?/*=" + value + "*/";
  }

  static Parameterised of(String text) {
    List<Object> values =
        MARK.matcher(text)
            .results()
            .map(found -> found.group(1))
            .<Object>map(value -> value.matches("\\d+") ? Integer.valueOf(value) : value)
            .toList();
    return new Parameterised(text, values);
  }

  /** The text with the placeholders that a caller of this engine writes. */
  String forCaller(Engine engine) {
    AtomicInteger count = new AtomicInteger();
    return engine == Engine.POSTGRESQL
        ? MARK.matcher(sql).replaceAll(found -> "\\$" + count.incrementAndGet())
        : sql;
  }
}
