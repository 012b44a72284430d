package dev.sqlveil.evidence;

import dev.sqlveil.testing.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded choices, among them the many ways in which one engine spells one name. */
final class Dice {
  /** The letters of each engine in a template's prefix. DuckDB has PostgreSQL's too. */
  private static final Map<Engine, String> LETTERS =
      Map.of(
          Engine.POSTGRESQL,
          "p",
          Engine.MYSQL,
          "y",
          Engine.MARIADB,
          "m",
          Engine.SQLITE,
          "s",
          Engine.DUCKDB,
          "pd");

  private static final Pattern PREFIX = Pattern.compile("^([a-z]+): ");
  private static final List<String> JOINS =
      List.of("JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "ps: FULL JOIN");
  private static final List<String> SET_OPERATORS =
      List.of(
          "UNION ALL", "UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT", "p: EXCEPT ALL");

  private final Random random;
  private final Engine engine;

  Dice(Engine engine, long seed) {
    this.engine = engine;
    this.random = new Random(seed);
  }

  Engine engine() {
    return engine;
  }

  boolean on(Engine... engines) {
    return List.of(engines).contains(engine);
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String pick(String... choices) {
    return pick(List.of(choices));
  }

  String maybe(int percent, Supplier<String> text) {
    return chance(percent) ? text.get() : "";
  }

  <T> List<T> several(int least, int most, Supplier<T> one) {
    List<T> all = new ArrayList<>();
    for (int left = between(least, most); left > 0; left--) {
      all.add(one.get());
    }
    return all;
  }

  /** Picks among templates. One that starts with letters and a colon is for those engines only. */
  String template(List<String> templates) {
    while (true) {
      Optional<String> template = forEngine(engine, pick(templates));
      if (template.isPresent()) {
        return template.get();
      }
    }
  }

  /** A line without its prefix, unless that leaves the engine out. */
  static Optional<String> forEngine(Engine engine, String line) {
    Matcher prefix = PREFIX.matcher(line);
    if (!prefix.find()) {
      return Optional.of(line);
    }
    return LETTERS.get(engine).chars().anyMatch(letter -> prefix.group(1).indexOf(letter) >= 0)
        ? Optional.of(line.substring(prefix.end()))
        : Optional.empty();
  }

  String join() {
    return template(JOINS);
  }

  String setOperator() {
    return template(SET_OPERATORS);
  }

  /** A literal or a parameter. */
  String text() {
    String word = pick("ann", "zoe", "cy");
    return chance(20) ? Parameterised.mark(word) : "'" + word + "'";
  }

  /** A literal or a parameter. */
  String number() {
    int value = between(1, 3);
    return chance(20) ? Parameterised.mark(value) : String.valueOf(value);
  }

  String column(String name) {
    return isPlain(name) && chance(4) ? name.toUpperCase(Locale.ROOT) : relation(name);
  }

  /** Keeps the letter case, which counts on MySQL. */
  String relation(String name) {
    if (isPlain(name) && !chance(4)) {
      return name;
    }
    if (engine == Engine.SQLITE && chance(40)) {
      return pick("[" + name + "]", "`" + name + "`");
    }
    return engine.dialect().quote(name);
  }

  private static boolean isPlain(String name) {
    return !name.equals("select") && name.indexOf(' ') < 0 && name.indexOf('.') < 0;
  }
}
