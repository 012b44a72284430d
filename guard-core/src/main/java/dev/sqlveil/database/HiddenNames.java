package dev.sqlveil.database;

import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import java.util.HashSet;
import java.util.Set;

/**
 * Takes the names of denied tables and closed schemas out of comments and SQL, also where they are
 * part of a longer name, as in {@code nextval('payroll_id_seq')}.
 */
final class HiddenNames {
  private final Set<String> hidden = new HashSet<>();

  /** Each hidden name up to the end of each of its words, so that a search can stop early. */
  private final Set<String> beginnings = new HashSet<>();

  private final Set<String> visibleTables = new HashSet<>();
  private final Set<String> visibleColumns = new HashSet<>();

  HiddenNames(Catalog whole, Catalog visible) {
    Set<QualifiedName> shown = new HashSet<>();
    Set<String> openSchemas = new HashSet<>(whole.searchPath());
    for (Relation relation : visible.relations()) {
      shown.add(relation.name());
      openSchemas.add(relation.name().schema());
      visibleTables.add(fold(relation.name().name()));
    }
    for (Relation relation : whole.relations()) {
      if (!relation.system() && !shown.contains(relation.name())) {
        hide(relation.name(), openSchemas.contains(relation.name().schema()));
      }
    }
    if (!hidden.isEmpty()) {
      visible.relations().stream()
          .flatMap(relation -> relation.columns().stream())
          .forEach(column -> visibleColumns.add(fold(column.name())));
    }
  }

  private void hide(QualifiedName name, boolean schemaIsOpen) {
    for (String quote : new String[] {"", "\"", "`"}) {
      String schema = name.schema() + quote + ".";
      add(schemaIsOpen ? schema + quote + name.name() : schema);
    }
    // In prose, "users" hardly means auth.users, but "api_keys" means internal.api_keys.
    if (schemaIsOpen || !name.name().chars().allMatch(Character::isLetter)) {
      add(name.name());
      add(name.name().replace("\"", "\"\"").replace("`", "``").replace("'", "''"));
    }
    if (!schemaIsOpen && !name.schema().chars().allMatch(Character::isLetter)) {
      add(name.schema());
    }
  }

  private void add(String name) {
    String folded = fold(name);
    if (hidden.add(folded)) {
      for (int end = 0; end < folded.length(); ) {
        end = nextBoundary(folded, end);
        beginnings.add(folded.substring(0, end));
      }
    }
  }

  /** The text with a marker in place of each name that holds a hidden one. */
  String removeFrom(String text) {
    if (hidden.isEmpty()) {
      return text;
    }
    String folded = fold(text);
    StringBuilder out = new StringBuilder();
    int copied = 0;
    int nameStart = 0;
    for (int at = 0; at < text.length(); ) {
      if (at == 0 || !isNamePart(text.charAt(at - 1))) {
        nameStart = at;
      }
      int end = hiddenNameEnd(folded, at);
      int nameEnd = end < 0 ? -1 : nameEnd(text, end);
      if (end >= 0 && !isVisible(folded, nameStart, end, nameEnd)) {
        out.append(text, copied, Math.max(copied, nameStart)).append(Redactor.MARKER);
        copied = nameEnd;
        at = nameEnd;
      } else {
        at = nextBoundary(text, at);
      }
    }
    return copied == 0 ? text : out.append(text, copied, text.length()).toString();
  }

  /** Where the longest hidden name that starts here ends, or -1. */
  private int hiddenNameEnd(String folded, int start) {
    int found = -1;
    for (int end = start; end < folded.length(); ) {
      end = nextBoundary(folded, end);
      String candidate = folded.substring(start, end);
      if (!beginnings.contains(candidate)) {
        break;
      }
      // A closed schema's name before a full stop is only a word.
      boolean endsSentence =
          candidate.endsWith(".")
              && (end == folded.length() || Character.isWhitespace(folded.charAt(end)));
      if (hidden.contains(candidate) && !endsSentence) {
        found = end;
      }
    }
    return found;
  }

  /** With payroll denied, payroll_periods and its payroll_periods_id_seq may still be shown. */
  private boolean isVisible(String folded, int nameStart, int hiddenEnd, int nameEnd) {
    for (int end = hiddenEnd; end < nameEnd; end = nextBoundary(folded, end)) {
      if (visibleTables.contains(folded.substring(nameStart, end))) {
        return true;
      }
    }
    String name = folded.substring(nameStart, nameEnd);
    return visibleTables.contains(name) || visibleColumns.contains(name);
  }

  /** After a closed schema's dot, the name goes on, in quotes or not. */
  private static int nameEnd(String text, int from) {
    if (text.charAt(from - 1) == '.'
        && from < text.length()
        && (text.charAt(from) == '"' || text.charAt(from) == '`')) {
      return Math.max(from, text.indexOf(text.charAt(from), from + 1) + 1);
    }
    int end = from;
    while (end < text.length() && isNamePart(text.charAt(end))) {
      end++;
    }
    return end;
  }

  /** The end of a run of letters and digits, or of one other character. */
  private static int nextBoundary(String text, int from) {
    int end = from;
    while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
      end++;
    }
    return Math.max(end, from + 1);
  }

  private static boolean isNamePart(char c) {
    return c == '_' || Character.isLetterOrDigit(c);
  }

  /** Lower case, letter by letter, so that offsets stay the same. */
  private static String fold(String text) {
    char[] letters = text.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = Character.toLowerCase(letters[i]);
    }
    return new String(letters);
  }
}
