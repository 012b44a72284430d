package dev.sqlveil.database;

import java.util.List;

/**
 * A map of a database, in at most 4 KB at any size. Counts cover only what the policy shows, and
 * partitions are part of their parent.
 *
 * @param mostConnected tables by the number of others that they join, then views
 * @param files the data files, if the database is made of such; those that cannot be read first
 * @param masked the masked columns of the most connected tables
 * @param truncated whether schemas, tables or masks are left out of the lists
 */
public record Orientation(
    String dialect,
    String version,
    int tables,
    int views,
    List<Schema> schemas,
    List<DataFile> files,
    List<String> mostConnected,
    List<Size> largest,
    int maskedColumns,
    List<Masked> masked,
    boolean truncated,
    List<String> warnings)
    implements Reply {

  /** What one schema holds. */
  public record Schema(String name, int tables, int views) {}

  /** A file's table, and its name with notes on how it is read, or why it is not. */
  public record DataFile(String table, boolean readable, String about) {}

  /** A table with the engine's estimate of its rows. */
  public record Size(String name, long rows) {}

  /** Masked columns of one table. */
  public record Masked(String table, List<String> columns) {
    public Masked {
      columns = List.copyOf(columns);
    }
  }

  public Orientation {
    schemas = List.copyOf(schemas);
    files = List.copyOf(files);
    mostConnected = List.copyOf(mostConnected);
    largest = List.copyOf(largest);
    masked = List.copyOf(masked);
    warnings = List.copyOf(warnings);
  }

  @Override
  public String json() {
    JsonObject json =
        new JsonObject()
            .text("dialect", dialect)
            .text("version", version)
            .number("tables", tables)
            .number("views", views)
            .objects(
                "schemas",
                schemas,
                schema ->
                    new JsonObject()
                        .text("name", schema.name())
                        .number("tables", schema.tables())
                        .number("views", schema.views()));
    if (!files.isEmpty()) {
      json.objects(
          "files",
          files,
          file ->
              new JsonObject()
                  .text("table", file.table())
                  .flag("readable", file.readable())
                  .text("about", file.about()));
    }
    return json.texts("most_connected", mostConnected)
        .objects(
            "largest",
            largest,
            size -> new JsonObject().text("name", size.name()).number("rows", size.rows()))
        .number("masked_columns", maskedColumns)
        .objects(
            "masked",
            masked,
            mask -> new JsonObject().text("table", mask.table()).texts("columns", mask.columns()))
        .flag("truncated", truncated)
        .texts("warnings", warnings)
        .toString();
  }
}
