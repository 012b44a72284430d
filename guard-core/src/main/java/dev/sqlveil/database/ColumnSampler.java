package dev.sqlveil.database;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.database.Checkup.Item;
import dev.sqlveil.database.Checkup.Topic;
import dev.sqlveil.guard.NamePattern;
import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.Extensions;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a few values of each clear text column, and keeps only how many the redactor would hide.
 */
final class ColumnSampler {
  private static final int ROWS = 200;
  private static final int CHARACTERS = 500;
  private static final int COLUMNS_A_QUERY = 20;
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** Rarer hits are stray mentions in free text, which is what the redactor is for. */
  private static final int PERCENT_TO_PROPOSE = 10;

  /** SQLite's columns may have no type at all. */
  private static final Pattern TEXT_TYPE =
      Pattern.compile("(?is)(?!enum|set)(.*(char|text|clob|string|json|xml|inet|hstore).*|any|)");

  private final Inspector inspector;
  private final PolicyReview review;
  private final Redactor redactor;
  private final Dialect dialect;
  private final Map<String, String> domains = new HashMap<>();
  private final List<Item> items = new ArrayList<>();
  private final List<NamePattern> proposals = new ArrayList<>();
  private final List<QualifiedName> unread = new ArrayList<>();
  private int sampledColumns;

  ColumnSampler(Inspector inspector, PolicyReview review, Redactor redactor) {
    this.inspector = inspector;
    this.review = review;
    this.redactor = redactor;
    this.dialect = review.catalog().dialect();
    for (Extensions.UserType type : review.catalog().extensions().types()) {
      if (type.baseType() != null) {
        domains.put(type.printedName(), type.baseType());
      }
    }
  }

  Checkup run(Doctor.Progress progress) {
    // Views and partitions show their tables' values, and a foreign table is another server's.
    List<Relation> tables =
        review.open().stream()
            .filter(each -> each.kind() != Relation.Kind.FOREIGN_TABLE)
            .filter(each -> !each.isView() && !each.partition())
            .toList();
    for (int i = 0; i < tables.size(); i++) {
      sample(tables.get(i));
      progress.sampled(i + 1, tables.size());
    }
    String summary =
        "Clear text columns sampled: %s, in the first %s rows of each table."
            .formatted(sampledColumns, ROWS);
    items.add(
        0,
        Item.ok(Topic.SAMPLES, summary + (proposals.isEmpty() ? " None calls for a mask." : "")));
    if (!unread.isEmpty()) {
      items.add(
          Item.note(
              Topic.SAMPLES,
              "Not sampled, since the login may not read them or they answered too slowly: "
                  + PolicyItems.some(unread)
                  + "."));
    }
    return new Checkup(items, proposals);
  }

  private void sample(Relation table) {
    QualifiedName name = table.name();
    List<String> columns =
        table.columns().stream()
            .filter(column -> !column.hidden() && isText(column.type()))
            .map(Column::name)
            .filter(column -> isUndecided(name, column))
            .toList();
    for (int from = 0; from < columns.size(); from += COLUMNS_A_QUERY) {
      List<String> batch = columns.subList(from, Math.min(from + COLUMNS_A_QUERY, columns.size()));
      Optional<List<List<String>>> rows = inspector.attempt(query(name, batch), TIMEOUT);
      if (rows.isEmpty()) {
        unread.add(name);
        return;
      }
      for (int i = 0; i < batch.size(); i++) {
        int index = i;
        judge(name, batch.get(i), rows.get().stream().map(row -> row.get(index)));
      }
    }
  }

  private boolean isText(String type) {
    return TEXT_TYPE.matcher(domains.getOrDefault(type, type)).matches();
  }

  private boolean isUndecided(QualifiedName table, String column) {
    return review.maskReason(table, column).isEmpty()
        && review.policy().unmask().stream()
            .noneMatch(rule -> rule.matches(table.schema(), table.name(), column));
  }

  private String query(QualifiedName table, List<String> columns) {
    String text = dialect == Dialect.MYSQL || dialect == Dialect.MARIADB ? "CHAR" : "TEXT";
    return columns.stream()
        .map(
            each ->
                "SUBSTR(CAST(%s AS %s), 1, %s)".formatted(dialect.quote(each), text, CHARACTERS))
        .collect(joining(", ", "SELECT ", " FROM " + table.toSql(dialect) + " LIMIT " + ROWS));
  }

  private void judge(QualifiedName table, String column, Stream<String> cells) {
    sampledColumns++;
    List<String> values = cells.filter(value -> !value.isBlank()).toList();
    long hits = values.stream().filter(value -> redactor.redactJson(value).count() > 0).count();
    if (hits == 0) {
      return;
    }
    String found = "personal or secret data in %s of %s values".formatted(hits, values.size());
    boolean stray =
        review.policy().scanValues() && hits * 100 < (long) values.size() * PERCENT_TO_PROPOSE;
    Item item =
        stray
            ? Item.note(Topic.SAMPLES, found + ", which the redactor hides as best it can")
            : Item.finding(
                Topic.SAMPLES, found, "List it under `mask`, or under `unmask` to keep it clear.");
    items.add(item.about(table + "." + column));
    if (!stray) {
      // A schema that is on the path stays out, so that the rule holds for a copy of the database.
      proposals.add(
          review.catalog().searchPath().contains(table.schema())
              ? NamePattern.of(table.name(), column)
              : NamePattern.of(table.schema(), table.name(), column));
    }
  }
}
