package dev.sqlveil.schema;

import java.util.List;

/**
 * Everything known about one database's structure at one moment. Immutable and thread-safe.
 *
 * @param version the engine's version, such as {@code 15.18}
 * @param database the connection's database; empty where there is none
 * @param searchPath the schemas in which a bare name is looked up, in order. PostgreSQL's includes
 *     {@code pg_catalog}, at the place where the engine searches it.
 * @param caseSensitiveTables whether {@code Orders} and {@code orders} can be two tables
 */
public record Catalog(
    Dialect dialect,
    String version,
    String database,
    List<String> searchPath,
    boolean caseSensitiveTables,
    List<Relation> relations,
    Extensions extensions) {

  public Catalog {
    searchPath = List.copyOf(searchPath);
    relations = List.copyOf(relations);
  }

  /** Whether each relation is a data file, which its comment names. */
  public boolean isOfFiles() {
    return dialect == Dialect.DUCKDB && database.isEmpty();
  }

  /** The same catalog with other relations. */
  public Catalog withRelations(List<Relation> others) {
    return new Catalog(
        dialect, version, database, searchPath, caseSensitiveTables, others, extensions);
  }
}
