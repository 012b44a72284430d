package dev.sqlveil.guard.access;

import dev.sqlveil.guard.engine.Engine;
import dev.sqlveil.guard.syntax.Lexer;
import dev.sqlveil.guard.syntax.Tokens;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Finds names in catalog text that the guard does not parse. It errs towards finding too many. */
public final class Mentions {
  private Mentions() {}

  public static Predicate<String> in(String text, Engine engine) {
    Set<String> words = new HashSet<>();
    Lexer lexer = engine.lexer(text);
    for (Tokens tokens = lexer.nextStatement(); tokens != null; tokens = lexer.nextStatement()) {
      if (tokens.fault() != null) {
        return name -> true;
      }
      tokens.list().forEach(token -> words.add(engine.identifier(token.text()).loose()));
    }
    return name -> words.contains(engine.identifier(name).loose());
  }
}
