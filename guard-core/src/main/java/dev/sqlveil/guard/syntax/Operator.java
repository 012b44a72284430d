package dev.sqlveil.guard.syntax;

import java.util.List;

/**
 * Something that follows an operand.
 *
 * @param precedence higher binds tighter
 * @param runs the operators that the engine looks up by name to carry it out
 */
public record Operator(Phrase phrase, int precedence, Form form, List<String> runs) {

  /** What follows the operator's words, and which node it makes. */
  public enum Form {
    INFIX,
    POSTFIX,
    NULL_TEST,
    /** {@code =} or {@code <>}. */
    EQUALITY,
    IN,
    BETWEEN,
    /** Infix, with an optional ESCAPE. */
    LIKE,
    COLLATE,
    /** Infix, but a null test when the right side is just NULL. */
    IS,
    /** A bare column on the left and a literal path on the right. */
    PATH
  }

  // Every engine orders these levels alike, and puts its own between them.
  public static final int OR = 10;
  public static final int AND = 20;
  public static final int NOT = 30;
  public static final int COMPARISON = 50;
  public static final int PREDICATE = 60;
  public static final int OTHER = 70;
  public static final int ADDITION = 80;
  public static final int MULTIPLICATION = 90;
  public static final int SIGN = 120;
}
