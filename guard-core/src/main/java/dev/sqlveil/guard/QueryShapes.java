package dev.sqlveil.guard;

import dev.sqlveil.guard.syntax.SentText;
import dev.sqlveil.guard.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers allowed queries, so that the same text with other constants needs no second analysis.
 * Belongs to one guard, and so to one catalog and policy. Thread-safe.
 *
 * <p>Security-critical: a text fits a shape only if it equals it character for character, except
 * for constants that the analysis never read. Those must be so plain that every engine ends them at
 * the same place. The hash only finds the candidate.
 */
final class QueryShapes {
  private static final int MOST_SHAPES = 512;
  private static final int LONGEST_TEXT = 4096;

  private final Map<Integer, QueryShape> shapes = new ConcurrentHashMap<>();
  private final Function<String, Verdict> judge;

  QueryShapes(Function<String, Verdict> judge) {
    this.judge = judge;
  }

  Verdict check(String sql) {
    if (sql.length() > LONGEST_TEXT) {
      return judge.apply(sql);
    }
    int hash = hashWithoutConstants(sql);
    QueryShape known = shapes.get(hash);
    String sent = known == null ? null : known.fill(sql);
    if (known != null && sent != null) {
      return new Verdict(like(known.query, sent, sql));
    }
    Verdict verdict = judge.apply(sql);
    verdict.query().ifPresent(query -> remember(hash, sql, query));
    return verdict;
  }

  private CheckedQuery like(CheckedQuery query, String sent, String sql) {
    return new CheckedQuery(query, sent, () -> judge.apply(sql).query().orElseThrow().origin.get());
  }

  private void remember(int hash, String sql, CheckedQuery query) {
    if (shapes.size() >= MOST_SHAPES) {
      shapes.clear();
    }
    List<SentText.FreeConstant> gaps = new ArrayList<>(query.origin.get().sent().freeConstants());
    gaps.removeIf(
        gap ->
            endOfPlainConstant(sql, gap.token().start(), gap.token().kind()) != gap.token().end());
    // The copy lets go of the tokens.
    shapes.put(hash, new QueryShape(sql, like(query, query.sql(), sql), gaps));
  }

  private static int hashWithoutConstants(String sql) {
    int hash = 0;
    char previous = ' ';
    for (int i = 0, length = sql.length(); i < length; i++) {
      char next = sql.charAt(i);
      if (next == '\'') {
        i = Math.max(i, sql.indexOf('\'', i + 1));
      } else if (next <= '9' && next >= '.' && next != '/' && previous < 'A') {
        continue;
      }
      hash = 31 * hash + next;
      previous = next;
    }
    return hash;
  }

  /** Where a string without escapes, or a number of only digits and a fraction, ends; else -1. */
  private static int endOfPlainConstant(String sql, int start, Token.Kind kind) {
    if (kind == Token.Kind.NUMBER) {
      int whole = endOfDigits(sql, start);
      return whole >= 0 && sql.startsWith(".", whole) ? endOfDigits(sql, whole + 1) : whole;
    }
    if (kind != Token.Kind.STRING || !sql.startsWith("'", start)) {
      return -1;
    }
    for (int i = start + 1; i < sql.length(); i++) {
      char next = sql.charAt(i);
      if (next == '\'') {
        return i + 1;
      } else if (next == '\\' || next == 0 || Character.isSurrogate(next)) {
        return -1;
      }
    }
    return -1;
  }

  private static int endOfDigits(String sql, int start) {
    int end = start;
    while (end < sql.length() && sql.charAt(end) >= '0' && sql.charAt(end) <= '9') {
      end++;
    }
    return end > start ? end : -1;
  }

  /** An allowed text and what was sent for it, with the gaps where constants may differ. */
  private static final class QueryShape {
    final CheckedQuery query;
    private final List<String> written = new ArrayList<>();
    private final List<String> sent = new ArrayList<>();
    private final List<Token.Kind> kinds = new ArrayList<>();

    QueryShape(String sql, CheckedQuery query, List<SentText.FreeConstant> gaps) {
      this.query = query;
      int inWritten = 0;
      int inSent = 0;
      for (SentText.FreeConstant gap : gaps) {
        Token token = gap.token();
        written.add(sql.substring(inWritten, token.start()));
        sent.add(query.sql().substring(inSent, gap.offset()));
        kinds.add(token.kind());
        inWritten = token.end();
        inSent = gap.offset() + token.end() - token.start();
      }
      written.add(sql.substring(inWritten));
      sent.add(query.sql().substring(inSent));
    }

    /** The text to send, or null if the caller's is not of this shape. */
    @Nullable String fill(String sql) {
      StringBuilder out = new StringBuilder(query.sql().length() + 32);
      int at = 0;
      for (int i = 0; sql.startsWith(written.get(i), at); i++) {
        out.append(sent.get(i));
        at += written.get(i).length();
        if (i == kinds.size()) {
          return at == sql.length() ? out.toString() : null;
        }
        int end = endOfPlainConstant(sql, at, kinds.get(i));
        if (end < 0) {
          return null;
        }
        out.append(sql, at, end);
        at = end;
      }
      return null;
    }
  }
}
