package dev.sqlveil.evidence;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills the whole queries of shapes.txt with names at random. Each shape holds a rule by which an
 * engine binds a name or decides rows; the names put masked columns on every side of it.
 */
final class ShapeGenerator {
  private static final List<String> SHAPES = Resources.lines("shapes.txt");
  private static final Pattern HOLE = Pattern.compile("\\{(\\w)}");
  private static final List<String> TEXTS =
      List.of("name", "name", "email", "email", "ssn", "note");
  private static final List<String> NUMBERS =
      List.of("id", "id", "pin", "pin", "total", "owner_id");
  private static final List<String> TABLES = List.of("people", "people", "staff", "mirror");

  private final Dice dice;

  ShapeGenerator(Dice dice) {
    this.dice = dice;
  }

  String next() {
    List<String> texts = dice.several(2, 2, () -> dice.pick(TEXTS));
    String number = dice.pick(NUMBERS);
    String kind = dice.pick(Kinds.MASKED);
    return HOLE.matcher(dice.template(SHAPES))
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    switch (hole.group(1)) {
                      case "t" -> dice.column(dice.pick(TEXTS));
                      case "n" -> dice.column(dice.pick(NUMBERS));
                      case "x" -> dice.column(texts.get(0));
                      case "y" -> dice.column(texts.get(1));
                      case "k" -> dice.column(number);
                      case "v" -> dice.pick(Kinds.MASKED);
                      case "w" -> kind;
                      case "R" -> dice.pick(TABLES);
                      case "D" -> dice.pick("salaries", "salaries", "pay", "staff");
                      case "J" -> dice.join();
                      case "U" -> dice.setOperator();
                      case "p" -> dice.pick("1", "2");
                      case "s" -> dice.text();
                      case "i" -> dice.number();
                      default -> throw new IllegalArgumentException(hole.group());
                    }));
  }
}
