package dev.sqlveil.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlveil.cli.output.TerminalText;
import dev.sqlveil.database.Checkup;
import dev.sqlveil.database.Checkup.Item;
import java.util.List;
import java.util.Locale;

/** A checkup as people and programs read it. */
record CheckupReport(Checkup checkup) {
  private static final int WIDEST_PADDED_SUBJECT = 50;

  String text() {
    var out = new StringBuilder();
    for (Checkup.Topic topic : Checkup.Topic.values()) {
      List<Item> items = checkup.items().stream().filter(item -> item.topic() == topic).toList();
      if (!items.isEmpty()) {
        out.append(title(topic)).append('\n');
        appendItems(items, out);
        out.append('\n');
      }
    }
    if (!checkup.proposedMasks().isEmpty()) {
      out.append("Proposed for the policy\n  mask:\n");
      checkup
          .proposedMasks()
          .forEach(
              mask -> out.append("    - ").append(TerminalText.escape(mask.toYaml())).append('\n'));
      out.append('\n');
    }
    int findings = checkup.findings().size();
    return out + (findings == 0 ? "No findings" : Words.count(findings, "finding")) + ".\n";
  }

  private static void appendItems(List<Item> items, StringBuilder out) {
    int widest = items.stream().mapToInt(item -> item.subject().length()).max().orElse(0);
    int width = Math.min(widest, WIDEST_PADDED_SUBJECT);
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      String subject =
          item.subject().isEmpty()
              ? ""
              : item.subject() + " ".repeat(Math.max(0, width - item.subject().length()) + 2);
      out.append(
          "  %-9s%s\n".formatted(label(item), TerminalText.escape(subject + item.message())));
      boolean sameAsNext = i + 1 < items.size() && items.get(i + 1).fix().equals(item.fix());
      if (!item.fix().isEmpty() && !sameAsNext) {
        out.append("  fix      ").append(item.fix()).append('\n');
      }
    }
  }

  private static String title(Checkup.Topic topic) {
    return switch (topic) {
      case CONNECTION -> "Connection";
      case LOGIN -> "Login";
      case POLICY -> "Policy";
      case MASKS -> "Masked columns (`unmask` shows one, `mask` adds one)";
      case VIEWS -> "Views";
      case SAMPLES -> "Samples";
    };
  }

  private static String label(Item item) {
    return switch (item.level()) {
      case OK -> item.topic() == Checkup.Topic.MASKS ? "masked" : "ok";
      case NOTE -> "note";
      case FINDING -> "FINDING";
    };
  }

  String json() {
    ObjectNode report = JsonNodeFactory.instance.objectNode();
    report.put("version", 1).put("findings", checkup.findings().size());
    ArrayNode items = report.putArray("items");
    for (Item item : checkup.items()) {
      items
          .addObject()
          .put("topic", item.topic().name().toLowerCase(Locale.ROOT))
          .put("level", item.level().name().toLowerCase(Locale.ROOT))
          .put("subject", item.subject())
          .put("message", item.message())
          .put("fix", item.fix());
    }
    ArrayNode masks = report.putArray("proposed_masks");
    checkup.proposedMasks().forEach(mask -> masks.add(mask.toString()));
    return report + "\n";
  }
}
