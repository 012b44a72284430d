package dev.sqlveil.guard.analysis;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table, a view or a query.
 *
 * @param rest what any further column holds; null when the list is complete
 */
record Shape(List<Field> fields, @Nullable Value rest) {
  static final Shape UNKNOWN = new Shape(List.of(), Value.UNKNOWN);

  /**
   * The same columns for another mention in FROM, whose rows are not the rows of the first. An
   * outer join can make even a constant vary. Each gets a value of its own, by which it is told
   * from its twin.
   */
  Shape mentionedAgain() {
    IdentityHashMap<Row, Row> rows = new IdentityHashMap<>(2);
    Function<Row, Row> another = old -> new Row(old.keys);
    List<Field> copies = new ArrayList<>(fields.size());
    for (Field field : fields) {
      Row row = field.value().row;
      Row own = row == null || row == Row.CONSTANT ? null : rows.computeIfAbsent(row, another);
      copies.add(field.with(field.value().onRow(own)));
    }
    return new Shape(copies, rest);
  }

  List<Field> visible() {
    return fields.stream().filter(field -> !field.hidden()).toList();
  }

  boolean masked() {
    for (Field field : fields) {
      if (field.value().masked()) {
        return true;
      }
    }
    return false;
  }

  /** The value of all the columns as one record. */
  Value wholeRow() {
    List<Field> visible = visible();
    Blend blend = Blend.of(visible.stream().map(Field::value).toList()).maybeRecord();
    return rest == null ? new Value(blend, false, null, null, visible) : blend.add(rest).value();
  }
}
