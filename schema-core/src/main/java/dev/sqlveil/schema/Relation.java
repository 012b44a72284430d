package dev.sqlveil.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or anything else that a FROM clause can name.
 *
 * @param id survives a rename (PostgreSQL's oid); 0 where the engine has none
 * @param system whether the engine ships it
 * @param columns in the order of {@code *}
 * @param parents the relations that this one is a partition or an inheritance child of
 * @param partition whether it is a declarative partition of its parent
 * @param partitionKey the text of the key, where the relation is partitioned
 * @param definition a view's query as the engine prints it (on DuckDB and SQLite the whole CREATE
 *     statement, on SQLite for tables too); null where the login may not read it
 * @param rowEstimate -1 when unknown
 */
public record Relation(
    QualifiedName name,
    long id,
    Kind kind,
    boolean system,
    List<Column> columns,
    List<String> primaryKey,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<String> checks,
    List<QualifiedName> parents,
    boolean partition,
    @Nullable String partitionKey,
    @Nullable String definition,
    @Nullable String comment,
    long rowEstimate) {

  /** Where a relation's rows come from. */
  public enum Kind {
    TABLE,
    VIEW,
    MATERIALIZED_VIEW,
    FOREIGN_TABLE,
    /** Rows made by a module from other storage: SQLite's virtual tables, MySQL's MERGE tables. */
    VIRTUAL_TABLE,
    /** The private storage of a virtual table. */
    SHADOW_TABLE,
    /** A data file that cannot be a table. It has no columns, and its comment gives the cause. */
    UNREADABLE_FILE
  }

  public Relation {
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
    indexes = List.copyOf(indexes);
    foreignKeys = List.copyOf(foreignKeys);
    checks = List.copyOf(checks);
    parents = List.copyOf(parents);
  }

  /** A plain table. */
  public static Relation table(QualifiedName name, List<Column> columns, List<String> primaryKey) {
    return new Relation(
        name,
        0,
        Kind.TABLE,
        false,
        columns,
        primaryKey,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false,
        null,
        null,
        null,
        -1);
  }

  /** Whether a query defines the rows. */
  public boolean isView() {
    return kind == Kind.VIEW || kind == Kind.MATERIALIZED_VIEW;
  }

  /** The same relation with other foreign keys. */
  public Relation withForeignKeys(List<ForeignKey> keys) {
    return new Relation(
        name,
        id,
        kind,
        system,
        columns,
        primaryKey,
        indexes,
        keys,
        checks,
        parents,
        partition,
        partitionKey,
        definition,
        comment,
        rowEstimate);
  }
}
