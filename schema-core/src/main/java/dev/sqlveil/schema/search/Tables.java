package dev.sqlveil.schema.search;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.NearMatches;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's relations as people think of them, with partitions folded into their parent, and
 * found by names as people type them. Immutable and thread-safe.
 *
 * <pre>{@code
 * Tables tables = Tables.of(catalog);
 * tables.find("Public.FILM");   // [film]
 * tables.near("flim", 3);       // [film]
 * }</pre>
 */
public final class Tables {
  private static final String PART =
      "(\"(?:[^\"]++|\"\")++\"|`(?:[^`]++|``)++`|\\[[^\\]]++\\]|[^.\"`\\[]++)";
  private static final Pattern DOTTED_NAME =
      Pattern.compile("\\s*+(?:" + PART + "\\s*+\\.\\s*+)?" + PART + "\\s*+");

  private final Catalog catalog;
  private final Partitions partitions;
  private final List<Relation> all;
  private final Map<QualifiedName, Integer> positions = new HashMap<>();
  private final Map<String, List<Relation>> byFoldedName = new HashMap<>();
  private final Spelling spelling;

  private Tables(Catalog catalog) {
    this.catalog = catalog;
    spelling = new Spelling(catalog);
    List<Relation> relations =
        catalog.relations().stream()
            .filter(relation -> relation.kind() != Relation.Kind.SHADOW_TABLE)
            .sorted(
                Comparator.comparing((Relation relation) -> relation.name().schema())
                    .thenComparing(relation -> relation.name().name()))
            .toList();
    partitions = new Partitions(relations);
    all = partitions.folded();
    for (int i = 0; i < all.size(); i++) {
      positions.put(all.get(i).name(), i);
    }
    for (Relation relation : relations) {
      byFoldedName
          .computeIfAbsent(fold(relation.name().name()), name -> new ArrayList<>(1))
          .add(relation);
    }
  }

  /** The relations of a catalog. */
  public static Tables of(Catalog catalog) {
    return new Tables(catalog);
  }

  /** Every table and view but the partitions, by schema and name. */
  public List<Relation> all() {
    return all;
  }

  /** Writes this catalog's names. */
  public Spelling spelling() {
    return spelling;
  }

  /** How many partitions were folded into a table. */
  public int partitionCount(Relation table) {
    return partitions.count(table.name());
  }

  /** The member of {@link #all} that stands for a relation: for a partition, its topmost parent. */
  public Relation whole(Relation relation) {
    return all.get(position(partitions.root(relation.name())));
  }

  /**
   * The relations, partitions included, that a name may mean; several when it is ambiguous. The
   * name may be bare or qualified, quoted in any engine's way or not at all, and in any case. An
   * exact spelling wins over other cases, and the search path over other schemas.
   */
  public List<Relation> find(String text) {
    Matcher dotted = DOTTED_NAME.matcher(text);
    List<Relation> found =
        dotted.matches()
            ? find(
                dotted.group(1) == null ? null : unquote(dotted.group(1)), unquote(dotted.group(2)))
            : List.of();
    if (found.isEmpty()) {
      found = find(null, text);
    }
    for (int dot : dots(text)) {
      if (found.isEmpty()) {
        found = find(text.substring(0, dot), text.substring(dot + 1));
      }
    }
    return found;
  }

  /** The places at which a name may divide into a qualifier and the rest; only the first few. */
  public static int[] dots(String text) {
    return IntStream.range(0, text.length()).filter(i -> text.charAt(i) == '.').limit(8).toArray();
  }

  private List<Relation> find(@Nullable String schema, String name) {
    List<Relation> found = byFoldedName.getOrDefault(fold(name), List.of());
    if (schema != null) {
      String folded = fold(schema);
      found = found.stream().filter(r -> fold(r.name().schema()).equals(folded)).toList();
      found = prefer(found, r -> r.name().schema().equals(schema));
    }
    found = prefer(found, r -> r.name().name().equals(name));
    for (String searched : catalog.searchPath()) {
      found = prefer(found, r -> r.name().schema().equals(searched));
    }
    return List.copyOf(found);
  }

  /** The relations whose names are nearest to a name that {@link #find} does not know. */
  public List<Relation> near(String text, int limit) {
    Matcher dotted = DOTTED_NAME.matcher(text);
    String name = dotted.matches() ? unquote(dotted.group(2)) : text;
    List<String> names = all.stream().map(relation -> relation.name().name()).toList();
    return NearMatches.of(name.replace(' ', '_'), names, limit).stream()
        .flatMap(match -> byFoldedName.getOrDefault(fold(match), List.of()).stream())
        .map(this::whole)
        .distinct()
        .limit(limit)
        .toList();
  }

  /** The place of a relation in {@link #all}, or -1. */
  int position(QualifiedName name) {
    return positions.getOrDefault(name, -1);
  }

  private static List<Relation> prefer(List<Relation> relations, Predicate<Relation> better) {
    if (relations.size() < 2) {
      return relations;
    }
    List<Relation> preferred = relations.stream().filter(better).toList();
    return preferred.isEmpty() ? relations : preferred;
  }

  private static String unquote(String part) {
    String quote = part.substring(0, 1);
    return switch (quote) {
      case "\"", "`" -> part.substring(1, part.length() - 1).replace(quote + quote, quote);
      case "[" -> part.substring(1, part.length() - 1);
      default -> part.strip();
    };
  }

  private static String fold(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }
}
