package dev.sqlveil.database;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Token;
import dev.sqlveil.guard.syntax.Tokens;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Column;
import dev.sqlveil.schema.Index;
import dev.sqlveil.schema.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the catalog that callers may learn about. Security-critical: every schema reply and the
 * search index are made from its result alone, so a search cannot confirm what a reply withholds.
 */
final class Disclosure {
  /** MySQL and DuckDB spell an enum's values in its type, DuckDB also inside another type. */
  private static final Pattern LISTED_VALUES =
      Pattern.compile("(?is)^(enum|set)\\(.*|\\b(enum)\\((?:'[^']*+'|, )*+\\)");

  private final Catalog visible;
  private final Engine engine;
  private final SqlGuard guard;
  private final Redactor redactor;
  private final HiddenNames hiddenNames;
  private final boolean showsSizes;
  private final Map<String, String> cleaned = new HashMap<>();
  private final Map<String, String> types = new HashMap<>();

  /** In lower case, of whichever relation: a view's body can name any of them. */
  private final Set<String> maskedNames = new HashSet<>();

  private final Set<String> knownNames = new HashSet<>();

  private Disclosure(Catalog whole, SqlGuard guard, Policy policy, Redactor redactor) {
    this.showsSizes = policy.sendRows() == Policy.SendRows.ALWAYS;
    this.visible = guard.visibleCatalog();
    this.engine = Engine.of(whole.dialect());
    this.guard = guard;
    this.redactor = redactor;
    hiddenNames = new HiddenNames(whole, visible);
    for (Relation relation : visible.relations()) {
      knownNames.add(lower(relation.name().schema()));
      knownNames.add(lower(relation.name().name()));
      for (Column column : relation.columns()) {
        knownNames.add(lower(column.name()));
        if (isMasked(relation, column)) {
          maskedNames.add(lower(column.name()));
        }
      }
    }
  }

  static Catalog of(Catalog whole, SqlGuard guard, Policy policy, Redactor redactor) {
    Disclosure disclosure = new Disclosure(whole, guard, policy, redactor);
    Catalog visible = disclosure.visible;
    return visible.withRelations(visible.relations().stream().map(disclosure::relation).toList());
  }

  private boolean isMasked(Relation relation, Column column) {
    return guard.maskReason(relation.name(), column.name()).isPresent();
  }

  private Relation relation(Relation relation) {
    Set<String> masked = new HashSet<>();
    List<Column> columns = new ArrayList<>();
    for (Column column : relation.columns()) {
      boolean isMasked = isMasked(relation, column);
      if (isMasked) {
        masked.add(lower(column.name()));
      }
      columns.add(isMasked ? maskedColumn(column) : clearColumn(column));
    }
    return new Relation(
        relation.name(),
        relation.id(),
        relation.kind(),
        relation.system(),
        columns,
        relation.primaryKey(),
        relation.indexes().stream().map(index -> index(index, relation, masked)).toList(),
        relation.foreignKeys(),
        // Even without constants, CHECK (email = login) tells a masked value.
        relation.checks().stream()
            .filter(check -> !mentions(check, masked))
            .map(this::clean)
            .toList(),
        relation.parents(),
        relation.partition(),
        relation.partitionKey() == null ? null : sql(relation.partitionKey(), masked),
        definition(relation, !masked.isEmpty()),
        cleanOrNull(relation.comment()),
        showsSizes ? relation.rowEstimate() : -1);
  }

  private Column clearColumn(Column column) {
    // A type is a name, which the redactor must leave alone, unless it lists values.
    boolean listsValues = column.type().indexOf('\'') >= 0;
    return new Column(
        column.name(),
        column.id(),
        listsValues ? clean(column.type()) : type(column.type()),
        column.collation(),
        column.nullable(),
        column.hidden(),
        cleanOrNull(column.defaultValue()),
        cleanOrNull(column.generatedBy()),
        cleanOrNull(column.comment()),
        column.enumValues().stream().map(this::clean).toList());
  }

  private Column maskedColumn(Column column) {
    return new Column(
        column.name(),
        column.id(),
        type(LISTED_VALUES.matcher(column.type()).replaceAll("$1$2")),
        column.collation(),
        column.nullable(),
        column.hidden(),
        column.defaultValue() == null ? null : Redactor.MARKER,
        column.generatedBy() == null ? null : Redactor.MARKER,
        cleanOrNull(column.comment()),
        List.of());
  }

  /** A denied table's row type, or a type in a closed schema, loses its name. */
  private String type(String printed) {
    // Denying a table named zone must not spoil "timestamp with time zone".
    boolean builtIn =
        !engine.has(Engine.Trait.WHOLE_ROWS) || (printed.contains(" ") && !printed.contains("\""));
    return builtIn ? printed : types.computeIfAbsent(printed, hiddenNames::removeFrom);
  }

  private Index index(Index index, Relation relation, Set<String> masked) {
    List<String> keys = new ArrayList<>();
    for (String key : index.columns()) {
      boolean isColumn = relation.columns().stream().anyMatch(c -> c.name().equals(key));
      keys.add(isColumn ? key : sql(key, masked));
    }
    return new Index(hiddenNames.removeFrom(index.name()), keys, index.unique());
  }

  /** A table's own CREATE statement is never shown: it names what its keys refer to. */
  private @Nullable String definition(Relation relation, boolean hasMaskedColumn) {
    String body = relation.definition();
    if (!relation.isView() || body == null) {
      return null;
    }
    return hasMaskedColumn ? clean(withoutConstants(body)) : sql(body, maskedNames);
  }

  /** {@code WHERE ssn = '123'} tells the masked value of every row that it lets through. */
  private String sql(String text, Set<String> masked) {
    return clean(mentions(text, masked) ? withoutConstants(text) : text);
  }

  /** Also true for text that cannot be read. */
  private boolean mentions(String sql, Set<String> names) {
    if (names.isEmpty()) {
      return false;
    }
    Tokens tokens = tokens(sql);
    return tokens == null
        || tokens.list().stream().anyMatch(token -> names.contains(lower(token.text())));
  }

  private String withoutConstants(String sql) {
    Tokens tokens = tokens(sql);
    if (tokens == null) {
      return Redactor.MARKER;
    }
    StringBuilder out = new StringBuilder();
    int end = 0;
    for (Token token : tokens.list()) {
      if (token.kind() != Token.Kind.END) {
        String gap = sql.substring(end, token.start());
        out.append(gap.isBlank() ? gap : " ");
        out.append(isConstant(token) ? Redactor.MARKER : sql.substring(token.start(), token.end()));
        end = token.end();
      }
    }
    return out.toString();
  }

  private boolean isConstant(Token token) {
    return switch (token.kind()) {
      case STRING, PREFIXED_STRING, BYTES, NUMBER -> true;
      case WORD -> token.is("TRUE") || token.is("FALSE");
      // SQLite reads an unknown name in double quotes as a string.
      case QUOTED_NAME ->
          engine.has(Engine.Trait.NAMES_FALL_BACK_TO_STRINGS)
              && !knownNames.contains(lower(token.text()));
      case PARAMETER, SYMBOL, END -> false;
    };
  }

  private @Nullable Tokens tokens(String sql) {
    Tokens tokens = engine.lexer(sql).nextStatement();
    return tokens == null || tokens.fault() != null ? null : tokens;
  }

  private @Nullable String cleanOrNull(@Nullable String text) {
    return text == null ? null : clean(text);
  }

  private String clean(String text) {
    return cleaned.computeIfAbsent(text, t -> hiddenNames.removeFrom(redactor.redact(t)));
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
