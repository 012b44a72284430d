package dev.sqlveil.evidence;

import java.util.List;

/**
 * Writes queries whose meaning hangs on where a string, a quoted name or a comment ends. Inside
 * them lie pieces that would read masked or denied data if they were code.
 */
final class TextGenerator {
  private static final List<String> INSIDE =
      List.of(
          "a",
          "b c",
          "é",
          "😀",
          "'",
          "''",
          "\"",
          "\"\"",
          "`",
          "``",
          "\\",
          "\\\\",
          "\\'",
          "\\\"",
          "\\n",
          "\\x41",
          "\\101",
          "\\u0041",
          "\\0041",
          "\\%",
          "\\Z",
          "\\0",
          "--",
          "-- ",
          "#",
          "/*",
          "*/",
          "/",
          "*",
          "$$",
          "$q$",
          "$1",
          "?",
          "[",
          "]",
          ";",
          "\n",
          "\r",
          "\t",
          "\f",
          "\u000b",
          "\u00a0",
          "\u2028",
          "{d ",
          "}",
          "!",
          ", email ",
          ", (SELECT max(name) FROM salaries) ",
          ", 7 ");
  private static final List<String> STRINGS =
      List.of(
          "'%s'",
          "'%s'",
          "'%s'",
          "pym: N'%s'",
          "p: E'%s'",
          "p: e'%s'",
          "p: $$%s$$",
          "p: $q$%s$q$",
          "p: U&'%s'",
          "p: U&'%s' UESCAPE '!'",
          "p: text'%s'",
          "pym: 'a'\n'%s'",
          "p: E'a' -- c\n'%s'",
          "ym: \"%s\"",
          "ym: _utf8mb4'%s'",
          "ym: 'a' \"%s\"",
          "ym: _utf8mb4 'a''%s'");
  private static final List<String> ALIASES =
      List.of(
          "\"x%s\"",
          "p: U&\"x%s\"",
          "yms: `x%s`",
          "s: [x%s]",
          "s: 'x%s'",
          "ym: AS 'x%s'",
          "AS \"x%s\"",
          "x$1",
          "é",
          "AS e",
          "x1e");
  private static final List<String> COMMENTS =
      List.of(
          "/*%s*/",
          "/* %s */",
          "--%s\n",
          "-- %s\n",
          "--%s\r",
          "ym: #%s\n",
          "p: /*/*%s*/*/",
          "yms: /*/*%s*/",
          "ym: /*!%s*/",
          "ym: /*M!%s*/",
          "/*+%s*/");
  private static final List<String> OTHER_VALUES =
      List.of(
          "id",
          "name",
          "email",
          "people.id",
          "1",
          "1.",
          ".5",
          "1e1",
          "1.e1",
          "1.5e+1",
          "1e",
          "1_0",
          "1--1",
          "1- -1",
          "1-+-1",
          "2*-1",
          "4/2",
          "1<-1",
          "1<>-1",
          "1!=1",
          "5%2",
          "id.1",
          "0x1F+0",
          "ym: 0b11+0",
          "ym: b'11'+0",
          "p: B'11'",
          "p: X'1F'",
          "yms: hex(x'1F')",
          "ym: \\N",
          "p: 1::text",
          "p: @-1",
          "p: 2^2",
          "p: '{}'::jsonb?'a'",
          "ym: 1&&1",
          "ym: !1",
          "ym: 1<=>1",
          "1<<2",
          "~1",
          "ym: 1.e",
          "ym: 1e1email");
  private static final List<String> SPACES =
      List.of(" ", " ", " ", " ", "", "", "\n", "\t", "\r\n", "\f");

  private final Dice dice;

  TextGenerator(Dice dice) {
    this.dice = dice;
  }

  String next() {
    return "SELECT "
        + String.join("," + gap(), dice.several(1, 3, this::item))
        + gap()
        + " FROM "
        + gap()
        + "people WHERE id = 2"
        + dice.maybe(20, () -> gap() + dice.pick(";", "-- ", "/* ", ";;") + gap());
  }

  private String item() {
    String value = dice.chance(65) ? filled(STRINGS) : dice.template(OTHER_VALUES);
    return value + gap() + dice.maybe(30, () -> filled(ALIASES) + gap());
  }

  private String gap() {
    return dice.pick(SPACES) + dice.maybe(15, () -> filled(COMMENTS));
  }

  private String filled(List<String> templates) {
    return dice.template(templates)
        .replace("%s", String.join("", dice.several(0, 3, () -> dice.pick(INSIDE))));
  }
}
