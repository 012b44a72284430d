package dev.sqlveil.database;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tables and views in full. Names are spelt as SQL needs them.
 *
 * @param notFound the names that mean nothing; a denied table is among them like a missing one
 * @param truncated whether anything was left out to keep the reply within its size limit
 */
public record Description(
    List<Table> objects, List<Miss> notFound, boolean truncated, List<String> warnings)
    implements Reply {

  /**
   * One table or view.
   *
   * @param kind such as {@code table} or {@code materialized view}
   * @param rows the engine's estimate, or -1
   * @param foreignKeys such as {@code (customer_id) -> customers(id)}; one that was guessed from
   *     names ends in {@code inferred}
   * @param referencedBy such as {@code orders(customer_id)}
   * @param checks without those on masked columns
   * @param partitioning the key and the number of partitions
   * @param ddl only on request
   */
  public record Table(
      String name,
      String kind,
      long rows,
      @Nullable String comment,
      List<Field> columns,
      List<String> primaryKey,
      List<String> foreignKeys,
      List<String> referencedBy,
      List<String> indexes,
      List<String> checks,
      @Nullable String partitioning,
      @Nullable String ddl) {
    public Table {
      columns = List.copyOf(columns);
      primaryKey = List.copyOf(primaryKey);
      foreignKeys = List.copyOf(foreignKeys);
      referencedBy = List.copyOf(referencedBy);
      indexes = List.copyOf(indexes);
      checks = List.copyOf(checks);
    }

    private JsonObject json() {
      return new JsonObject()
          .text("name", name)
          .text("kind", kind)
          .number("rows", rows)
          .text("comment", comment)
          .array("columns", columns, Field::json)
          .texts("primary_key", primaryKey)
          .texts("foreign_keys", foreignKeys)
          .texts("referenced_by", referencedBy)
          .texts("indexes", indexes)
          .texts("checks", checks)
          .text("partitioning", partitioning)
          .text("ddl", ddl);
    }
  }

  /**
   * One column. Of a masked column, the default, expression and enum values are withheld.
   *
   * @param lookup whether the policy lets this masked column be compared for equality
   */
  public record Field(
      String name,
      String type,
      boolean notNull,
      boolean masked,
      boolean lookup,
      @Nullable String defaultValue,
      @Nullable String generatedBy,
      List<String> values,
      @Nullable String comment) {
    public Field {
      values = List.copyOf(values);
    }

    private JsonObject json() {
      return new JsonObject()
          .text("name", name)
          .text("type", type)
          .flag("not_null", notNull)
          .flag("masked", masked)
          .flag("lookup", lookup)
          .text("default", defaultValue)
          .text("generated", generatedBy)
          .texts("values", values)
          .text("comment", comment);
    }
  }

  /** A name that was not found, with the nearest that exist. */
  public record Miss(String name, List<String> nearMatches) {
    public Miss {
      nearMatches = List.copyOf(nearMatches);
    }

    private JsonObject json() {
      return new JsonObject().text("name", name).texts("near_matches", nearMatches);
    }
  }

  public Description {
    objects = List.copyOf(objects);
    notFound = List.copyOf(notFound);
    warnings = List.copyOf(warnings);
  }

  @Override
  public String json() {
    return new JsonObject()
        .array("objects", objects, Table::json)
        .objects("not_found", notFound, Miss::json)
        .flag("truncated", truncated)
        .texts("warnings", warnings)
        .toString();
  }
}
