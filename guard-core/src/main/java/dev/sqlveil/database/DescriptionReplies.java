package dev.sqlveil.database;

import static dev.sqlveil.database.ReplyBudget.first;

import dev.sqlveil.database.Description.Field;
import dev.sqlveil.database.Description.Miss;
import dev.sqlveil.database.Description.Table;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.Ddl;
import dev.sqlveil.schema.search.Join;
import dev.sqlveil.schema.search.Tables;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Answers one request to describe some names. */
final class DescriptionReplies {
  private static final int ECHOED_NAME_CHARS = 130;
  private static final int MOST_REFERENCES = 40;

  /** When a reply must shrink, a text keeps this many characters for each item that lists keep. */
  private static final int CHARS_PER_ITEM = 40;

  private record Subject(Relation table, List<Column> columns) {}

  private final ShownSchema schema;
  private final boolean withDdl;
  private final Set<Subject> subjects = new LinkedHashSet<>();
  private final List<Miss> misses = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  private DescriptionReplies(ShownSchema schema, boolean withDdl) {
    this.schema = schema;
    this.withDdl = withDdl;
  }

  static Description of(List<String> names, boolean ddl, ShownSchema schema, ReplyBudget budget) {
    DescriptionReplies replies = new DescriptionReplies(schema, ddl);
    names.stream().distinct().forEach(replies::lookUp);
    return replies.within(budget);
  }

  private void lookUp(String name) {
    List<Relation> found = schema.tables().find(name);
    for (Relation relation : found) {
      Relation whole = schema.tables().whole(relation);
      subjects.add(new Subject(whole, whole.columns()));
      if (!whole.name().equals(relation.name())) {
        notes.add("A partition is described as its parent; query the parent.");
      }
    }
    if (found.isEmpty() && !lookUpColumns(name)) {
      misses.add(new Miss(JsonText.cut(name, ECHOED_NAME_CHARS), schema.nearMatches(name)));
    }
  }

  /** {@code table.column} or {@code table.prefix*}: the way into a table too wide for one reply. */
  private boolean lookUpColumns(String name) {
    boolean found = false;
    for (int dot : Tables.dots(name)) {
      String pattern = name.substring(dot + 1);
      for (Relation relation : schema.tables().find(name.substring(0, dot))) {
        Relation whole = schema.tables().whole(relation);
        List<Column> columns =
            whole.columns().stream().filter(column -> matches(column, pattern)).toList();
        if (!columns.isEmpty()) {
          subjects.add(new Subject(whole, columns));
          found = true;
        }
      }
    }
    return found;
  }

  private boolean matches(Column column, String pattern) {
    return pattern.equalsIgnoreCase(column.name())
        || pattern.equalsIgnoreCase(schema.spelling().of(column.name()))
        || (pattern.endsWith("*")
            && column.name().regionMatches(true, 0, pattern, 0, pattern.length() - 1));
  }

  /** As many whole tables as fit; failing that, as much of the first as fits. */
  private Description within(ReplyBudget budget) {
    List<Table> tables = new ArrayList<>();
    for (Subject subject : subjects) {
      tables.add(table(subject, Integer.MAX_VALUE / CHARS_PER_ITEM));
      if (!budget.fits(new Description(tables, List.of(), false, List.of()))) {
        break;
      }
    }
    Description whole = new Description(tables, misses, false, List.copyOf(notes));
    if (budget.fits(whole)) {
      return whole;
    }
    Description some =
        budget.largest(
            misses.size() + tables.size(),
            count -> {
              List<Table> kept = first(Math.max(0, count - misses.size()), tables);
              String warning =
                  "Cut to fit: %d of %d objects are shown. Ask for the others in another call."
                      .formatted(kept.size(), subjects.size());
              return new Description(kept, first(count, misses), true, List.of(warning));
            });
    return some.objects().isEmpty() && !tables.isEmpty() ? partOfFirst(budget) : some;
  }

  private Description partOfFirst(ReplyBudget budget) {
    Subject subject = subjects.iterator().next();
    return budget.largest(
        budget.bytes() / CHARS_PER_ITEM,
        items -> {
          String warning =
              "Cut to fit: %d of the first object's %d columns are shown. Ask for one object%s,"
                      .formatted(
                          Math.min(items, subject.columns().size()),
                          subject.columns().size(),
                          withDdl ? " without ddl" : "")
                  + " or for table.column or table.prefix*.";
          List<Table> part = items == 0 ? List.of() : List.of(table(subject, items));
          return new Description(part, first(items, misses), true, List.of(warning));
        });
  }

  /** With at most this many items in each list, and texts cut in proportion. */
  private Table table(Subject subject, int items) {
    Relation table = subject.table();
    return new Table(
        schema.name(table),
        ShownSchema.kind(table),
        table.rowEstimate(),
        cut(table.comment(), items),
        first(items, subject.columns()).stream().map(c -> field(table, c, items)).toList(),
        table.primaryKey().stream().map(schema.spelling()::of).toList(),
        first(items, schema.joins().from(table)).stream().map(schema::reference).toList(),
        referencedBy(table, Math.min(items, MOST_REFERENCES)),
        first(items, table.indexes()).stream()
            .map(i -> (i.unique() ? "unique " : "") + Ddl.indexKeys(i, table, schema.spelling()))
            .toList(),
        first(items, table.checks()).stream()
            .map(check -> JsonText.cut(check, items * CHARS_PER_ITEM))
            .toList(),
        partitioning(table),
        withDdl ? cut(Ddl.of(table, schema.tables()), items) : null);
  }

  private Field field(Relation table, Column column, int items) {
    return new Field(
        schema.spelling().of(column.name()),
        ShownSchema.type(column),
        !column.nullable(),
        schema.isMasked(table, column.name()),
        schema.isLookup(table, column.name()),
        cut(column.defaultValue(), items),
        cut(column.generatedBy(), items),
        first(items, column.enumValues()),
        cut(column.comment(), items));
  }

  private List<String> referencedBy(Relation table, int most) {
    List<Join> joins = schema.joins().to(table);
    List<String> references = new ArrayList<>();
    for (Join join : first(most, joins)) {
      references.add(
          schema.name(join.source())
              + schema.spelling().list(join.columns())
              + ShownSchema.label(join));
    }
    if (joins.size() > most) {
      references.add("… and " + (joins.size() - most) + " more; find them with search_schema");
    }
    return references;
  }

  private @Nullable String partitioning(Relation table) {
    int count = schema.tables().partitionCount(table);
    return table.partitionKey() == null || count == 0
        ? table.partitionKey()
        : table.partitionKey() + " in " + count + (count == 1 ? " partition" : " partitions");
  }

  private static @Nullable String cut(@Nullable String text, int items) {
    return text == null ? null : JsonText.cut(text, items * CHARS_PER_ITEM);
  }
}
