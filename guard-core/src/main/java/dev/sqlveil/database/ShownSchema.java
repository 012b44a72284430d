package dev.sqlveil.database;

import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.Join;
import dev.sqlveil.schema.search.JoinGraph;
import dev.sqlveil.schema.search.Spelling;
import dev.sqlveil.schema.search.Tables;
import java.util.List;
import java.util.Locale;

/** The disclosed tables with their joins and masks, and the wording that schema replies share. */
record ShownSchema(Tables tables, JoinGraph joins, SqlGuard guard) {
  private static final int NEAR_MATCHES = 5;

  Spelling spelling() {
    return tables.spelling();
  }

  String name(Relation relation) {
    return spelling().of(relation.name());
  }

  List<String> names(List<Relation> relations) {
    return relations.stream().map(this::name).toList();
  }

  List<String> nearMatches(String name) {
    return names(tables.near(name, NEAR_MATCHES));
  }

  boolean isMasked(Relation relation, String column) {
    return guard.maskReason(relation.name(), column).isPresent();
  }

  boolean isLookup(Relation relation, String column) {
    return isMasked(relation, column) && guard.isLookup(relation.name(), column);
  }

  /** {@code (customer_id) -> customers(id)} */
  String reference(Join join) {
    return spelling().list(join.columns())
        + " -> "
        + name(join.target())
        + spelling().list(join.targetColumns())
        + label(join);
  }

  static String label(Join join) {
    return join.inferred() ? " inferred" : "";
  }

  static String kind(Relation relation) {
    return relation.kind().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Without the values that MySQL spells in an enum's type, which replies list apart. */
  static String type(Column column) {
    int values = column.type().indexOf("('");
    return values < 0 || column.enumValues().isEmpty()
        ? column.type()
        : column.type().substring(0, values);
  }
}
