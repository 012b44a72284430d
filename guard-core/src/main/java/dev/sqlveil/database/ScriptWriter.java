package dev.sqlveil.database;

import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Collects the statements, comments and warnings of a {@link ReadOnlyLogin.Script}. */
final class ScriptWriter {
  private final StringBuilder sql = new StringBuilder();
  private final List<String> warnings = new ArrayList<>();

  void statement(String text) {
    sql.append(text).append(";\n");
  }

  /** A line break in a table's name must not end the comment. */
  void comment(String text) {
    sql.append("-- ").append(text.replaceAll("\\p{Cc}", " ")).append('\n');
  }

  void section(String title) {
    sql.append('\n');
    comment(title);
  }

  /** Something that the script cannot put right. */
  void warning(String text) {
    warnings.add(text);
    section("WARNING: " + text);
  }

  /** Says which views get no grant, and gives the relations that do. */
  List<Relation> grantable(PolicyReview review, Predicate<QualifiedName> mayLeak) {
    List<Relation> granted = new ArrayList<>();
    for (Relation relation : review.open()) {
      if (mayLeak.test(relation.name())) {
        comment("Left out: " + relation.name() + " calls a function that allow_functions lacks.");
      } else {
        granted.add(relation);
      }
    }
    review
        .hiddenViews()
        .keySet()
        .forEach(view -> comment("Left out: " + view + " reads what is not open."));
    review
        .unreadableViews()
        .keySet()
        .forEach(view -> comment("Left out: " + view + " cannot be analysed."));
    return granted;
  }

  ReadOnlyLogin.Script finish() {
    return new ReadOnlyLogin.Script(sql.toString(), warnings);
  }
}
