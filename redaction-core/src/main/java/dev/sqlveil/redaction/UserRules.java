package dev.sqlveil.redaction;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.sqlveil.redaction.Spans.Span;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The literal secrets and patterns that a redactor was given. Immutable. */
final class UserRules {
  static final UserRules NONE = new UserRules(List.of(), List.of());

  private static final int SHORTEST_INSIDE_WORDS = 6;

  private final List<String> literals;
  private final List<Pattern> patterns;
  private final int shortestLiteral;

  private UserRules(List<String> literals, List<Pattern> patterns) {
    this.literals = literals;
    this.patterns = patterns;
    this.shortestLiteral = literals.stream().mapToInt(String::length).min().orElse(0);
  }

  UserRules withSecrets(Collection<String> secrets) {
    Set<String> all = new LinkedHashSet<>(literals);
    for (String secret : secrets) {
      if (!secret.isBlank()) {
        String encoded = URLEncoder.encode(secret, StandardCharsets.UTF_8);
        String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(secret));
        for (String form : List.of(secret, encoded, encoded.replace("+", "%20"), escaped)) {
          addPieces(form, all);
        }
      }
    }
    return new UserRules(List.copyOf(all), patterns);
  }

  /** A stream is scanned a line and a window at a time, so each piece must fit in both. */
  private static void addPieces(String secret, Set<String> pieces) {
    int size = TextScanner.LOOKAHEAD / 2;
    for (String line : secret.lines().filter(line -> !line.isBlank()).toList()) {
      for (int start = 0; start < line.length(); start += size) {
        int end = Math.min(line.length(), start + size);
        pieces.add(line.substring(Math.max(0, end - size), end));
      }
    }
  }

  UserRules withPattern(String regex) {
    List<Pattern> all = new ArrayList<>(patterns);
    try {
      all.add(Pattern.compile(regex));
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException("Not a pattern in RE2 syntax: " + e.getMessage(), e);
    }
    return new UserRules(literals, List.copyOf(all));
  }

  boolean isEmpty() {
    return literals.isEmpty() && patterns.isEmpty();
  }

  /** Adds the matches that start in {@code [from, limit)}. */
  void find(String text, int from, int limit, Spans spans) {
    if (patterns.isEmpty() && text.length() < shortestLiteral) {
      return;
    }
    Spans matches = new Spans();
    findLiterals(text, from, limit, matches);
    if (!patterns.isEmpty()) {
      findPatterns(text, from, limit, matches);
    }
    JsonLine json = null;
    int endOfLine = -1;
    for (Span match : matches.merged()) {
      if (match.start() > endOfLine) {
        int newline = text.indexOf('\n', match.start());
        endOfLine = newline < 0 ? text.length() : newline;
        json = JsonLine.of(text, text.lastIndexOf('\n', match.start()) + 1, endOfLine);
      }
      if (json == null) {
        spans.add(match.start(), match.end());
      } else {
        json.hide(match, from, spans);
      }
    }
  }

  private void findLiterals(String text, int from, int limit, Spans spans) {
    for (String literal : literals) {
      for (int at = text.indexOf(literal, from);
          at >= 0 && at < limit;
          at = text.indexOf(literal, at + 1)) {
        int end = at + literal.length();
        if (literal.length() >= SHORTEST_INSIDE_WORDS
            || !(Chars.isAlphanumeric(Chars.at(text, at - 1))
                || Chars.isAlphanumeric(Chars.at(text, end)))) {
          spans.add(at, end);
        }
      }
    }
  }

  private void findPatterns(String text, int from, int limit, Spans spans) {
    for (int start = text.lastIndexOf('\n', from - 1) + 1; start < limit; ) {
      int newline = text.indexOf('\n', start);
      int end = newline < 0 ? text.length() : newline;
      String line =
          text.substring(start, end > start && text.charAt(end - 1) == '\r' ? end - 1 : end);
      for (Pattern pattern : patterns) {
        Matcher matcher = pattern.matcher(line);
        while (matcher.find() && start + matcher.start() < limit) {
          if (start + matcher.end() > from) {
            spans.add(Math.max(from, start + matcher.start()), start + matcher.end());
          }
        }
      }
      start = end + 1;
    }
  }
}
