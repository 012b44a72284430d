package dev.sqlveil.database;

import static dev.sqlveil.database.ReplyBudget.first;

import dev.sqlveil.database.Orientation.DataFile;
import dev.sqlveil.database.Orientation.Masked;
import dev.sqlveil.database.Orientation.Schema;
import dev.sqlveil.database.Orientation.Size;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.SchemaMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Shows as much of a database's map as fits in 4 KB. */
final class OrientationReplies {
  private static final int BYTES = 4000;
  private static final int MOST_NAMES = 60;

  /** For this many table names, one size is shown. */
  private static final int NAMES_PER_SIZE = 10;

  private static final int NAMES_PER_MASKED_TABLE = 3;
  private static final int VERSION_CHARS = 40;

  private final Catalog catalog;
  private final ShownSchema schema;
  private final SchemaMap map;
  private final List<Masked> masks = new ArrayList<>();
  private final List<DataFile> files = new ArrayList<>();

  private OrientationReplies(Catalog catalog, ShownSchema schema) {
    this.catalog = catalog;
    this.schema = schema;
    map = SchemaMap.of(schema.joins());
    for (Relation table : map.mostConnected()) {
      if (catalog.isOfFiles()) {
        files.add(
            new DataFile(
                schema.name(table),
                table.kind() != Relation.Kind.UNREADABLE_FILE,
                Objects.requireNonNullElse(table.comment(), "")));
      }
      List<String> columns =
          table.columns().stream()
              .map(Column::name)
              .filter(column -> schema.isMasked(table, column))
              .map(schema.spelling()::of)
              .toList();
      if (!columns.isEmpty()) {
        masks.add(new Masked(schema.name(table), columns));
      }
    }
    files.sort(Comparator.comparing(DataFile::readable));
  }

  static Orientation of(Catalog catalog, ShownSchema schema, ReplyBudget budget) {
    return budget.atMost(BYTES).largest(MOST_NAMES, new OrientationReplies(catalog, schema)::with);
  }

  private Orientation with(int names) {
    List<Masked> masked =
        first(share(names, NAMES_PER_MASKED_TABLE), masks).stream()
            .map(mask -> new Masked(mask.table(), first(names, mask.columns())))
            .toList();
    boolean truncated = map.mostConnected().size() > names || !masked.equals(masks);
    return new Orientation(
        catalog.dialect().id(),
        JsonText.cut(catalog.version(), VERSION_CHARS),
        map.schemas().stream().mapToInt(SchemaMap.Schema::tables).sum(),
        map.schemas().stream().mapToInt(SchemaMap.Schema::views).sum(),
        first(names, map.schemas()).stream()
            .map(each -> new Schema(schema.spelling().of(each.name()), each.tables(), each.views()))
            .toList(),
        first(names, files),
        schema.names(first(names, map.mostConnected())),
        first(share(names, NAMES_PER_SIZE), map.largest()).stream()
            .map(table -> new Size(schema.name(table), table.rowEstimate()))
            .toList(),
        masks.stream().mapToInt(mask -> mask.columns().size()).sum(),
        masked,
        truncated,
        truncated
            ? List.of("The lists are partial. Find the rest with search_schema.")
            : List.of());
  }

  private static int share(int names, int namesPerItem) {
    return (names + namesPerItem - 1) / namesPerItem;
  }
}
