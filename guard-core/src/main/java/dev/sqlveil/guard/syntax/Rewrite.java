package dev.sqlveil.guard.syntax;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Collects edits to a statement's tokens. The engine never gets the caller's text: it gets these
 * tokens, written out afresh without comments.
 */
public final class Rewrite {

  sealed interface Edit {
    Span span();
  }

  record Surround(Span span, String before, String after) implements Edit {}

  record Replace(Span span, Supplier<String> text) implements Edit {}

  /** An alias for a select item, written when it is forced or when the item's text changes. */
  record Label(Span span, Supplier<String> alias, boolean forced) implements Edit {}

  record Bind(Span span, int parameter) implements Edit {}

  private final Tokens tokens;
  private final List<Edit> edits = new ArrayList<>();
  private final Map<String, Integer> namedParameters = new HashMap<>();
  private final BitSet constants = new BitSet();
  private String parameterStyle = "";
  private int parameterCount;

  Rewrite(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Puts text around a span, outside whatever was put there before. */
  public void surround(Span span, String before, String after) {
    edits.add(new Surround(span, before, after));
  }

  /** Replaces a span with text that is asked for once every edit is known. */
  public void replace(Span span, Supplier<String> text) {
    edits.add(new Replace(span, text));
  }

  /** Keeps a select item's name, on engines that name an item after its text. */
  public void labelIfChanged(Span item, Supplier<String> alias) {
    edits.add(new Label(item, alias, false));
  }

  /** Names a select item, unless the alias turns out empty once every edit is known. */
  public void label(Span item, Supplier<String> alias) {
    edits.add(new Label(item, alias, true));
  }

  /** A point to which {@link #rollBack} returns. */
  public int mark() {
    return edits.size();
  }

  public void rollBack(int mark) {
    edits.subList(mark, edits.size()).clear();
  }

  /** How many values the caller must bind. */
  public int parameterCount() {
    return parameterCount;
  }

  /** Notes a token that stands where any constant of its kind could. */
  void constant(int index) {
    constants.set(index);
  }

  /** Notes {@code ?}, {@code $2}, {@code ?2} or {@code :name}, and returns its index from 0. */
  int parameter(Span span, String text) {
    String style = text.equals("?") ? "?" : text.startsWith(":") ? ":name" : text.charAt(0) + "1";
    if (!parameterStyle.isEmpty() && !parameterStyle.equals(style)) {
      throw new Refusal(
          Code.INVALID_PARAMETERS,
          tokens.offset(span),
          "The statement mixes `" + parameterStyle + "` and `" + style + "` parameters.",
          "Use one style.");
    }
    parameterStyle = style;
    int index =
        switch (style) {
          case "?" -> parameterCount;
          case ":name" -> namedParameters.computeIfAbsent(text, unused -> parameterCount);
          default -> text.length() > 6 ? -1 : Integer.parseInt(text.substring(1)) - 1;
        };
    if (index < 0 || index >= Limits.PARAMETERS) {
      throw new Refusal(
          Code.INVALID_PARAMETERS,
          tokens.offset(span),
          "Parameters are numbered from 1 to " + Limits.PARAMETERS + ".",
          "Number them in order, from 1.");
    }
    parameterCount = Math.max(parameterCount, index + 1);
    edits.add(new Bind(span, index));
    return index;
  }

  /**
   * Writes the statement out.
   *
   * @param numberedParameters whether the driver turns {@code ?} into {@code $1}, and {@code ??}
   *     into {@code ?}
   */
  public SentText write(boolean numberedParameters) {
    return new SentText(tokens, edits, constants, numberedParameters);
  }
}
