package dev.sqlveil.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlveil.cli.jdbc.Endpoint;
import dev.sqlveil.cli.output.TerminalText;
import dev.sqlveil.guard.ExposureDiff;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.snapshot.Change;
import dev.sqlveil.schema.snapshot.SchemaDiff;
import dev.sqlveil.schema.snapshot.Snapshots;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = {
      "List what differs between two schemas, and exit with 1 if anything does.",
      "With --policy or --config, also list the columns that became exposed, masked or denied."
    },
    sortOptions = false)
final class DiffCommand implements Action {
  @Parameters(index = "0", paramLabel = "A", description = "A snapshot file or a database URL.")
  String before = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description = "Likewise. Default: the database that the options name.")
  @Nullable String after;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), or json: one line a change.")
  TextOrJson format = TextOrJson.TEXT;

  @Mixin OneDatabase target = new OneDatabase();

  @Override
  public int run(Terminal terminal) throws IOException {
    if (after != null && target.options.namesDatabase()) {
      throw new CommandException("give B or a database option, not both");
    }
    Policy policy;
    Catalog newer;
    if (after == null) {
      try (OpenDatabase named = target.open(terminal)) {
        policy = named.connection().policy();
        newer = read(named.connection().endpoint(), policy, named.redactor());
      }
    } else {
      policy = target.options.policy();
      newer = read(after, policy);
    }
    Catalog older = read(before, policy);
    List<String> lines = new ArrayList<>();
    SchemaDiff.between(older, newer).changes().forEach(change -> lines.add(line(change)));
    if (target.options.policy != null || target.options.config != null) {
      ExposureDiff exposure = ExposureDiff.between(older, newer, policy);
      exposure.changes().forEach(change -> lines.add(line(change)));
      exposure.unmatchedRules().forEach(rule -> lines.add(unmatched(rule)));
    }
    for (String line : lines) {
      terminal.print(TerminalText.escape(line) + "\n");
    }
    return lines.isEmpty() ? FINE : FINDINGS;
  }

  private static Catalog read(String source, Policy policy) {
    if (!Endpoint.looksLikeUrl(source)) {
      return redacted(SnapshotFiles.read(Path.of(source)), Redactor.defaults());
    }
    return read(DatabaseOptions.connection(source, policy).endpoint(), policy, Redactor.defaults());
  }

  /** Without the policy's rules, which need not fit both sides. */
  private static Catalog read(Endpoint endpoint, Policy policy, Redactor redactor) {
    Policy schemasOnly = Policy.builder().schemas(policy.schemas().toArray(String[]::new)).build();
    var connection = new Settings.Connection("default", endpoint, schemasOnly);
    try (OpenDatabase database = new OpenDatabase(Settings.of(connection), connection)) {
      return redacted(database.guarded().catalog(), redactor.withSecrets(endpoint.secrets()));
    }
  }

  /** As a snapshot would hold it, so that a database does not differ from its own snapshot. */
  private static Catalog redacted(Catalog catalog, Redactor redactor) {
    return Snapshots.parse(Snapshots.toJson(catalog, redactor::redact));
  }

  private String line(Change change) {
    return format == TextOrJson.TEXT
        ? change.toString()
        : json(id(change.kind()), change.object(), change.name())
            .put("property", change.property())
            .put("before", change.before())
            .put("after", change.after())
            .toString();
  }

  private String line(ExposureDiff.Change change) {
    String kind =
        change.exposes()
            ? "exposed"
            : change.after() == ExposureDiff.Visibility.DENIED ? "denied" : "masked";
    if (format == TextOrJson.JSON) {
      return json(kind, "column", change.column())
          .put("before", id(change.before()))
          .put("after", id(change.after()))
          .put("reason", change.reason())
          .toString();
    }
    return "! %s: column %s, %s -> %s%s"
        .formatted(
            change.exposes() ? kind : "newly " + kind,
            change.column(),
            id(change.before()),
            id(change.after()),
            change.reason().isEmpty() ? "" : " (" + change.reason() + ")");
  }

  private String unmatched(String problem) {
    return format == TextOrJson.TEXT
        ? "! unmatched rule: " + problem
        : json("unmatched", "rule", "").put("reason", problem).toString();
  }

  private static ObjectNode json(String change, String object, String name) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("change", change)
        .put("object", object)
        .put("name", name);
  }

  private static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
