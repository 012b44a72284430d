package dev.sqlveil.database;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.database.Checkup.Item;
import dev.sqlveil.database.Checkup.Topic;
import dev.sqlveil.guard.NamePattern;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The part of a checkup that needs only a catalog: rules, masks and views. */
final class PolicyItems {
  private static final int NAMES_SHOWN = 5;

  private PolicyItems() {}

  static List<Item> of(PolicyReview review) {
    return Stream.of(rules(review), masks(review), views(review)).flatMap(List::stream).toList();
  }

  private static List<Item> rules(PolicyReview review) {
    List<Item> items = new ArrayList<>();
    for (String problem : review.unmatchedRules()) {
      items.add(
          Item.finding(
              Topic.POLICY,
              problem,
              "Correct or remove the rule; until then no query is answered."));
    }
    List<QualifiedName> denied = review.denied();
    if (items.isEmpty()) {
      List<NamePattern> unseen =
          review.policy().denyTables().stream()
              .filter(rule -> denied.stream().noneMatch(it -> rule.matches(it.schema(), it.name())))
              .toList();
      items.add(
          unseen.isEmpty()
              ? Item.ok(
                  Topic.POLICY,
                  hasRules(review.policy())
                      ? "Every rule matches something."
                      : "The policy has no rules; `deny_tables` would close a table.")
              : Item.note(
                  Topic.POLICY,
                  "This login sees nothing that these denials match: "
                      + some(unseen)
                      + ". Check their spelling with a login that sees every table."));
    }
    long open = review.open().stream().filter(relation -> !relation.partition()).count();
    items.add(
        open == 0
            ? Item.finding(
                Topic.POLICY,
                "No table or view is open.",
                "Check the database's name, the login's rights, `schemas` and `deny_tables`.")
            : Item.ok(
                Topic.POLICY,
                "Tables and views open to agents: %s. Denied: %s."
                    .formatted(open, denied.isEmpty() ? "none" : some(denied))));
    return items;
  }

  private static boolean hasRules(Policy policy) {
    return !Stream.of(
            policy.schemas(),
            policy.denyTables(),
            policy.allowFunctions(),
            policy.mask(),
            policy.unmask(),
            policy.lookup())
        .allMatch(List::isEmpty);
  }

  private static List<Item> masks(PolicyReview review) {
    List<Item> items = new ArrayList<>();
    for (Relation relation : review.open()) {
      // A partition's masks are its parent's.
      for (Column column : relation.partition() ? List.<Column>of() : relation.columns()) {
        review
            .maskReason(relation.name(), column.name())
            .map(why -> Item.ok(Topic.MASKS, why).about(relation.name() + "." + column.name()))
            .ifPresent(items::add);
      }
    }
    return items.isEmpty() ? List.of(Item.note(Topic.MASKS, "No column is masked.")) : items;
  }

  private static List<Item> views(PolicyReview review) {
    List<Item> items = new ArrayList<>();
    review
        .unreadableViews()
        .forEach(
            (view, why) ->
                items.add(
                    Item.finding(
                            Topic.VIEWS,
                            "cannot be analysed, so it is refused: " + why,
                            "Rewrite the view, or list it under deny_tables. On MySQL and MariaDB,"
                                + " the login needs SHOW VIEW on it.")
                        .about(view)));
    if (items.isEmpty()) {
      items.add(Item.ok(Topic.VIEWS, "Every open view can be analysed."));
    }
    review
        .hiddenViews()
        .forEach((view, why) -> items.add(Item.note(Topic.VIEWS, "is hidden: " + why).about(view)));
    List<QualifiedName> calling = List.copyOf(review.viewsWithUnlistedFunctions().keySet());
    if (!calling.isEmpty()) {
      items.add(
          Item.note(
              Topic.VIEWS,
              "What your own functions return is masked until `allow_functions` lists them. They are called by "
                  + some(calling)
                  + "."));
    }
    return items;
  }

  static String engine(Catalog catalog) {
    String product = catalog.dialect().id().replace("sql", "SQL").replace("db", "DB");
    return Character.toUpperCase(product.charAt(0))
        + product.substring(1)
        + " "
        + catalog.version();
  }

  /** The first few, and a count of the rest. */
  static String some(List<?> names) {
    String shown = names.stream().limit(NAMES_SHOWN).map(Object::toString).collect(joining(", "));
    return names.size() > NAMES_SHOWN
        ? shown + " and " + (names.size() - NAMES_SHOWN) + " more"
        : shown;
  }
}
