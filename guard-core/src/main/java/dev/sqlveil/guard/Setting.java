package dev.sqlveil.guard;

import dev.sqlveil.schema.NearMatches;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A value in a YAML settings file, which knows where it stands.
 *
 * <pre>{@code
 * Map<String, Setting> fields = Setting.read(file).fields("url", "policy");
 * Policy policy = Policy.from(fields.get("policy"));
 * }</pre>
 *
 * <p>Each method throws {@link PolicyException}, naming the file, line and key, if the value has
 * another shape. Messages never repeat a value, which may be a password.
 */
public final class Setting {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|min|h)");

  private final Path file;
  private final String key;
  private final int line;
  private final @Nullable Node node;

  private Setting(Path file, String key, int line, @Nullable Node node) {
    this.file = file;
    this.key = key;
    this.line = line;
    this.node = node;
  }

  /** Reads a file of one YAML document. An empty file is an empty mapping. */
  public static Setting read(Path file) {
    return new Setting(file, "the file", 1, YamlFile.read(file).orElse(null));
  }

  /** The entries of a mapping that may hold only these keys, in the file's order. */
  public Map<String, Setting> fields(String... validKeys) {
    List<String> valid = List.of(validKeys);
    Map<String, Setting> entries = entries();
    for (Setting entry : entries.values()) {
      if (!valid.contains(entry.key)) {
        List<String> near = NearMatches.of(entry.key, valid, 1);
        String advice =
            near.isEmpty()
                ? "the keys here are " + String.join(", ", valid)
                : "did you mean `" + near.get(0) + "`?";
        throw entry.error("unknown key `" + entry.key + "`; " + advice);
      }
    }
    return entries;
  }

  /** The entries of a mapping whose keys the user chooses, in the file's order. */
  public Map<String, Setting> entries() {
    if (isEmpty()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw mustBe("a mapping of `key: value` lines");
    }
    Map<String, Setting> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Setting name = child("a key", tuple.getKeyNode());
      Setting entry = new Setting(file, name.text(), name.line, tuple.getValueNode());
      Setting earlier = entries.put(entry.key, entry);
      if (earlier != null) {
        throw entry.error("`" + entry.key + "` is already set on line " + earlier.line);
      }
    }
    return Collections.unmodifiableMap(entries);
  }

  /** The items of a list. A key with no value is an empty list. */
  public List<Setting> items() {
    if (isEmpty()) {
      return List.of();
    }
    if (!(node instanceof SequenceNode sequence)) {
      throw mustBe("a list, as in `" + key + ": [one, two]`");
    }
    return sequence.getValue().stream().map(item -> child("an item of " + key, item)).toList();
  }

  /** Whether this is one value, rather than a list, a mapping or nothing. */
  public boolean isText() {
    return node instanceof ScalarNode && !isEmpty();
  }

  /** Whether this is a mapping of keys to values. */
  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  /** A single value as written: {@code 007} and {@code no} stay text. */
  public String text() {
    if (node instanceof ScalarNode scalar && !isEmpty()) {
      return scalar.getValue();
    }
    throw mustBe("a single value");
  }

  public boolean bool() {
    return switch (word()) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw mustBe("true or false");
    };
  }

  public int integer() {
    try {
      return Integer.parseInt(word());
    } catch (NumberFormatException notANumber) {
      throw mustBe("a whole number of at most 9 digits");
    }
  }

  /** A whole number and a unit: {@code ms}, {@code s}, {@code m} or {@code h}. */
  public Duration duration() {
    Matcher matcher = DURATION.matcher(word());
    if (!matcher.matches()) {
      throw mustBe("a whole number with a unit, such as 500ms, 30s or 2m");
    }
    ChronoUnit unit =
        switch (matcher.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.MINUTES;
        };
    return Duration.of(Long.parseLong(matcher.group(1)), unit);
  }

  /** The constant of this name, in any letter case. */
  public <E extends Enum<E>> E choice(Class<E> type) {
    List<String> names = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      String name = constant.name().toLowerCase(Locale.ROOT);
      if (name.equals(word())) {
        return constant;
      }
      names.add(name);
    }
    throw mustBe("one of " + String.join(", ", names));
  }

  /** An exception to throw, which puts this value's file and line before the message. */
  public PolicyException error(String message) {
    return new PolicyException(file + ":" + line + ": " + message);
  }

  private PolicyException mustBe(String shape) {
    return error(key + " must be " + shape);
  }

  private String word() {
    return isText() ? text().toLowerCase(Locale.ROOT) : "";
  }

  private boolean isEmpty() {
    return node == null
        || (node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty());
  }

  private Setting child(String name, Node value) {
    return new Setting(file, name, YamlFile.line(value.getStartMark()), value);
  }
}
