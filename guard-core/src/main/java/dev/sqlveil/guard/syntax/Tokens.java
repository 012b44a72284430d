package dev.sqlveil.guard.syntax;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tokens of one statement, closed by an END token.
 *
 * @param source the whole text, of which this statement may be a part
 * @param fault the first thing in the statement that the lexer refused
 * @param read the tokens whose characters have been asked for, so that a verdict may depend on them
 */
public record Tokens(String source, List<Token> list, @Nullable Refusal fault, BitSet read) {

  public Token get(int index) {
    return list.get(Math.min(index, list.size() - 1));
  }

  /** Where a span starts in the source. */
  public int offset(Span span) {
    return get(span.from()).start();
  }

  /** The caller's own characters. */
  public String text(Span span) {
    read.set(span.from(), Math.max(span.from(), span.to()));
    return source.substring(offset(span), get(span.to() - 1).end());
  }

  /** Whether two spans are the same tokens, but for spacing and the case of words. */
  public boolean same(Span one, Span other) {
    read.set(one.from(), one.to());
    read.set(other.from(), other.to());
    int length = one.to() - one.from();
    return length == other.to() - other.from()
        && IntStream.range(0, length)
            .allMatch(i -> same(get(one.from() + i), get(other.from() + i)));
  }

  private static boolean same(Token one, Token other) {
    return one.key().isEmpty()
        ? one.kind() == other.kind() && one.text().equals(other.text())
        : one.is(other.key());
  }
}
