package dev.sqlveil.database;

import static dev.sqlveil.database.ReplyBudget.first;

import dev.sqlveil.database.SearchResult.Hit;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.Join;
import dev.sqlveil.schema.search.SchemaSearch.Found;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** Writes what a search found in few bytes. */
final class SearchReplies {
  /** The first hits are the likeliest to be queried, so they show more of a wide table. */
  private static final int LEADING_HITS = 5;

  private static final int LEADING_COLUMNS = 30;
  private static final int OTHER_COLUMNS = 12;
  private static final int VALUES = 10;
  private static final int COMMENT_CHARS = 160;
  private static final int VALUE_CHARS = 80;

  private final ShownSchema schema;
  private final Predicate<String> relevant;

  private SearchReplies(ShownSchema schema, Predicate<String> relevant) {
    this.schema = schema;
    this.relevant = relevant;
  }

  static SearchResult of(Found found, ShownSchema schema, ReplyBudget budget) {
    if (found.tables().isEmpty()) {
      return new SearchResult(
          List.of(), false, List.of("Nothing matches. Try other words, or call orient."));
    }
    SearchReplies replies = new SearchReplies(schema, found.relevant());
    List<Hit> hits = new ArrayList<>();
    for (Relation table : found.tables()) {
      hits.add(replies.hit(table, hits.size() < LEADING_HITS ? LEADING_COLUMNS : OTHER_COLUMNS));
    }
    // Details go first, from the last hit up; then the hits themselves.
    return budget.largest(2 * hits.size(), amount -> shortened(hits, amount));
  }

  private static SearchResult shortened(List<Hit> hits, int amount) {
    if (amount == 2 * hits.size()) {
      return new SearchResult(hits, false, List.of());
    }
    List<Hit> kept = new ArrayList<>(first(amount, hits));
    for (int i = Math.max(0, amount - hits.size()); i < kept.size(); i++) {
      Hit hit = kept.get(i);
      int columns = hit.columns().size() + hit.moreColumns();
      kept.set(i, new Hit(hit.name(), hit.kind(), -1, null, List.of(), columns, List.of()));
    }
    return new SearchResult(
        kept, true, List.of("Cut to fit. Lower the limit, or call describe_object for a hit."));
  }

  private Hit hit(Relation table, int mostColumns) {
    List<Join> joins = schema.joins().from(table);
    List<String> columns =
        choose(table, joins, mostColumns).stream().map(c -> column(table, c, joins)).toList();
    return new Hit(
        schema.name(table),
        table.kind() == Relation.Kind.TABLE ? null : ShownSchema.kind(table),
        table.rowEstimate(),
        table.comment() == null ? null : excerpt(table.comment()),
        columns,
        table.columns().size() - columns.size(),
        joins.stream().filter(join -> join.columns().size() > 1).map(schema::reference).toList());
  }

  /** Keeps the primary key, then what matched, then references, in the table's own order. */
  private List<Column> choose(Relation table, List<Join> joins, int most) {
    if (table.columns().size() <= most) {
      return table.columns();
    }
    Set<String> references = new HashSet<>();
    joins.forEach(join -> references.addAll(join.columns()));
    Set<Column> kept = new HashSet<>();
    List<Predicate<Column>> preferences =
        List.of(
            column -> table.primaryKey().contains(column.name()),
            this::matches,
            column -> references.contains(column.name()),
            column -> true);
    for (Predicate<Column> preferred : preferences) {
      table.columns().stream()
          .filter(column -> !kept.contains(column) && preferred.test(column))
          .limit(most - kept.size())
          .forEach(kept::add);
    }
    return table.columns().stream().filter(kept::contains).toList();
  }

  private boolean matches(Column column) {
    return relevant.test(column.name())
        || (column.comment() != null && relevant.test(column.comment()))
        || column.enumValues().stream().anyMatch(relevant);
  }

  private String column(Relation table, Column column, List<Join> joins) {
    StringBuilder text = new StringBuilder(schema.spelling().of(column.name()));
    if (!column.type().isEmpty()) {
      text.append(' ').append(shortType(column));
    }
    if (!column.enumValues().isEmpty()) {
      text.append(values(column.enumValues()));
    }
    if (table.primaryKey().contains(column.name())) {
      text.append(" pk");
    }
    if (schema.isMasked(table, column.name())) {
      text.append(schema.isLookup(table, column.name()) ? " masked lookup" : " masked");
    }
    for (Join join : joins) {
      if (join.columns().equals(List.of(column.name()))) {
        text.append(" -> ").append(schema.name(join.target()));
        if (!join.targetColumns().equals(join.columns())) {
          text.append(schema.spelling().list(join.targetColumns()));
        }
        text.append(ShownSchema.label(join));
      }
    }
    if (column.comment() != null && relevant.test(column.comment())) {
      text.append(" -- ").append(excerpt(column.comment()));
    }
    return text.toString();
  }

  private String values(List<String> values) {
    List<String> ordered = new ArrayList<>(values);
    if (values.size() > VALUES) {
      ordered.sort(Comparator.comparing(value -> !relevant.test(value)));
    }
    StringJoiner list = new StringJoiner(",", "(", values.size() > VALUES ? ",…)" : ")");
    for (String value : first(VALUES, ordered)) {
      list.add(schema.spelling().literal(JsonText.cut(value, VALUE_CHARS)));
    }
    return list.toString();
  }

  /** The engine's own shorter names for a type, without a length that no query needs. */
  private static String shortType(Column column) {
    String type = ShownSchema.type(column);
    if (type.startsWith("character varying") || type.startsWith("varchar(")) {
      return type.endsWith("[]") ? "varchar[]" : "varchar";
    }
    return switch (type) {
      case "integer", "int(11)" -> "int";
      case "boolean" -> "bool";
      case "timestamp with time zone" -> "timestamptz";
      default -> type.replace(" without time zone", "").replace("character(", "char(");
    };
  }

  /** A long comment from a little before its first word that matched. */
  private String excerpt(String comment) {
    List<String> words = List.of(comment.strip().split("\\s+", -1));
    int start = 0;
    if (comment.length() > COMMENT_CHARS) {
      int match = 0;
      int offset = 0;
      for (; match < words.size() && !relevant.test(words.get(match)); match++) {
        offset += words.get(match).length() + 1;
      }
      start = match < words.size() && offset > COMMENT_CHARS / 2 ? Math.max(0, match - 3) : 0;
    }
    String text = String.join(" ", words.subList(start, words.size()));
    return JsonText.cut(start > 0 ? JsonText.ELLIPSIS + text : text, COMMENT_CHARS);
  }
}
