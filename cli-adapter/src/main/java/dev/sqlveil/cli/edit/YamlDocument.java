package dev.sqlveil.cli.edit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * A valid YAML mapping, edited in its own style. Each edit is read back, and refused if it changed
 * anything but what was asked.
 */
public record YamlDocument(String text) {
  private static final Pattern COMMA_AFTER = Pattern.compile("\\s*, *");

  /** Adds {@code name: {fields}} to the mapping under a top-level key. */
  public YamlDocument withEntry(String section, String name, Map<String, String> fields) {
    List<String> pairs = new ArrayList<>();
    Set<List<String>> expected = facts();
    expected.add(List.of(section, name));
    fields.forEach(
        (key, value) -> {
          pairs.add(key + ": " + scalar(value));
          expected.add(List.of(section, name, key, value));
        });
    String flow = scalar(name) + ": {" + String.join(", ", pairs) + "}";
    String block = scalar(name) + ":\n  " + String.join("\n  ", pairs);
    NodeTuple present = find(root(), section);
    YamlDocument edited =
        present == null
            ? addTo(root(), section + ":\n" + block.indent(2), section + ": {" + flow + "}")
            : present.getValueNode() instanceof ScalarNode
                ? addLines(end(present), column(present.getKeyNode()) + 2, block)
                : addTo(present.getValueNode(), block, flow);
    return edited.holding(expected);
  }

  /** Adds an item to the list under a top-level key, where a single value counts as a list. */
  public YamlDocument withItem(String section, String item) {
    Set<List<String>> expected = facts();
    if (!expected.add(List.of(section, item))) {
      return this;
    }
    NodeTuple present = find(root(), section);
    YamlDocument edited;
    if (present == null) {
      String line = section + ": [" + scalar(item) + "]";
      edited = addTo(root(), line, line);
    } else if (present.getValueNode() instanceof ScalarNode single) {
      String start = single.getValue().isEmpty() ? " [" : "[" + scalar(single.getValue()) + ", ";
      edited = splice(start(single), end(single), start + scalar(item) + "]");
    } else {
      edited = addTo(present.getValueNode(), "- " + scalar(item), scalar(item));
    }
    return edited.holding(expected);
  }

  /** Takes the entry or item of this name, if there is one, from under a top-level key. */
  public YamlDocument without(String section, String name) {
    Set<List<String>> expected = facts();
    NodeTuple present = find(root(), section);
    if (!expected.removeIf(fact -> fact.subList(0, 2).equals(List.of(section, name)))
        || present == null) {
      return this;
    }
    Node parent = present.getValueNode();
    NodeTuple entry = find(parent, name);
    YamlDocument edited = this;
    if (entry != null) {
      edited = cut(parent, start(entry.getKeyNode()), end(entry));
    } else if (parent instanceof SequenceNode list) {
      for (int i = list.getValue().size() - 1; i >= 0; i--) {
        if (list.getValue().get(i) instanceof ScalarNode item && item.getValue().equals(name)) {
          edited = edited.cut(parent, start(item), end(item));
        }
      }
    } else {
      edited = splice(start(parent), end(parent), "[]");
    }
    return edited.holding(expected);
  }

  private YamlDocument addTo(@Nullable Node parent, String block, String flow) {
    if (!(parent instanceof CollectionNode<?> collection)) {
      return addLines(text.length(), 0, block);
    }
    if (!isFlow(parent)) {
      return addLines(end(parent), column(parent), block);
    }
    boolean empty = collection.getValue().isEmpty();
    int at = empty ? end(parent) - 1 : endOfChildren(parent);
    return splice(at, at, empty ? flow : ", " + flow);
  }

  private YamlDocument addLines(int after, int indent, String lines) {
    int at = nextLine(after);
    String added = (at == 0 || text.charAt(at - 1) == '\n' ? "" : "\n") + lines.indent(indent);
    return splice(at, at, text.contains("\r\n") ? added.replace("\n", "\r\n") : added);
  }

  private YamlDocument cut(Node parent, int start, int end) {
    if (!isFlow(parent)) {
      return splice(text.lastIndexOf('\n', start) + 1, nextLine(end), "");
    }
    Matcher comma = COMMA_AFTER.matcher(text).region(end, text.length());
    if (comma.lookingAt()) {
      return splice(start, comma.end(), "");
    }
    return splice(text.startsWith(", ", start - 2) ? start - 2 : start, end, "");
  }

  private YamlDocument splice(int start, int end, String replacement) {
    return new YamlDocument(text.substring(0, start) + replacement + text.substring(end));
  }

  private int nextLine(int offset) {
    int lineEnd = text.indexOf('\n', offset - 1);
    return lineEnd < 0 ? text.length() : lineEnd + 1;
  }

  private YamlDocument holding(Set<List<String>> expected) {
    if (!facts().equals(expected)) {
      throw tooUnusual();
    }
    return this;
  }

  /** Each value with the keys that lead to it. */
  private Set<List<String>> facts() {
    Set<List<String>> facts = new HashSet<>();
    collect(root(), List.of(), facts);
    return facts;
  }

  private static void collect(@Nullable Node node, List<String> path, Set<List<String>> facts) {
    if (path.size() == 2) {
      facts.add(path);
    }
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        collect(entry.getValueNode(), plus(path, key(entry)), facts);
      }
    } else if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> collect(item, path, facts));
    } else if (node instanceof ScalarNode value && !value.getValue().isEmpty()) {
      facts.add(plus(path, value.getValue()));
    }
  }

  private static List<String> plus(List<String> path, String last) {
    return Stream.concat(path.stream(), Stream.of(last)).toList();
  }

  private @Nullable Node root() {
    try {
      LoadSettings settings = LoadSettings.builder().setSchema(new FailsafeSchema()).build();
      return new Composer(settings, new ParserImpl(settings, new StreamReader(settings, text)))
          .getSingleNode()
          .orElse(null);
    } catch (YamlEngineException broken) {
      throw tooUnusual();
    }
  }

  private static @Nullable NodeTuple find(@Nullable Node parent, String key) {
    return parent instanceof MappingNode mapping
        ? mapping.getValue().stream().filter(each -> key(each).equals(key)).findAny().orElse(null)
        : null;
  }

  private static String key(NodeTuple entry) {
    return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
  }

  private static boolean isFlow(Node node) {
    return node instanceof CollectionNode<?> parent && parent.getFlowStyle() == FlowStyle.FLOW;
  }

  private static int column(Node node) {
    return node.getStartMark().orElseThrow().getColumn();
  }

  private int start(Node node) {
    return offset(node.getStartMark());
  }

  /** A block's own end mark lies past the comments that follow it. */
  private int end(Node node) {
    return node instanceof ScalarNode || isFlow(node)
        ? offset(node.getEndMark())
        : endOfChildren(node);
  }

  /** An alias has the marks of its anchor, which lies earlier. */
  private int end(NodeTuple entry) {
    return Math.max(end(entry.getKeyNode()), end(entry.getValueNode()));
  }

  private int endOfChildren(Node parent) {
    return parent instanceof MappingNode mapping
        ? mapping.getValue().stream().mapToInt(this::end).max().orElseThrow()
        : ((SequenceNode) parent).getValue().stream().mapToInt(this::end).max().orElseThrow();
  }

  private int offset(Optional<Mark> mark) {
    return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
  }

  private static String scalar(String value) {
    return value.matches("[A-Za-z][\\w.-]*") ? value : "'" + value.replace("'", "''") + "'";
  }

  private static EditException tooUnusual() {
    return new EditException("its YAML is laid out in a way that cannot be edited safely");
  }
}
