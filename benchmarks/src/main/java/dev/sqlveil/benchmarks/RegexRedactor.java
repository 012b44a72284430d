package dev.sqlveil.benchmarks;

import dev.sqlveil.redaction.Redactor;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The baseline: the redactor's rules as one would write them with {@code java.util.regex}, one
 * precompiled pattern after another. It knows fewer field names and edge cases, which is in its
 * favour.
 */
final class RegexRedactor {
  /** Hides group 1 of each match that passes the check. */
  private record Rule(Pattern pattern, Predicate<String> check) {}

  private static final String FIELD =
      "(?:password|passwd|pwd|passphrase|secret|token|credentials?|(?:api|access|private)[_-]?key|cvv|ssn)";
  private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final String GROUP = "[0-9a-fA-F]{1,4}";

  private static final List<Rule> RULES =
      List.of(
          rule("-----BEGIN [A-Z ]+-----([\\s\\S]*?)-----END"),
          rule("(?i)" + FIELD + "\\\\?[\"']?\\s*[:=]\\s*\\\\?[\"']?([^\\s\"'\\\\&;,]+)"),
          rule("(?i)<[\\w:]*" + FIELD + "[^>]*>([^<]+)</"),
          rule("(?i)\\b(?:password|identified(?: with \\w+)? by)\\s+'((?:[^']|'')*+)'"),
          rule("://[^\\s/:]*:(\\S+)@"),
          rule("(?i)\\b(?:authorization|cookie):\\s*([^\\r\\n]+)"),
          rule("(?i)\\b(?:bearer|basic) ([\\w.~+/=-]{8,})"),
          rule("\\b(eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]*)"),
          rule(
              "\\b((?:AKIA|ASIA|AIza|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_live_|npm_|hf_)[\\w-]{12,})"),
          rule("(\\$(?:2[aby]|argon2\\w*|[156])\\$[\\w$./+=,-]{20,})"),
          rule("\\b([\\w.%+-]+@[\\w-]+(?:\\.[\\w-]+)*\\.[A-Za-z]{2,})\\b"),
          new Rule(
              Pattern.compile("\\b([2-6]\\d{3}(?:[ -]?\\d){8,15})\\b"), RegexRedactor::passesLuhn),
          new Rule(
              Pattern.compile("\\b([A-Za-z]{2}\\d\\d(?: ?[A-Za-z0-9]){11,30})\\b"),
              RegexRedactor::passesMod97),
          rule("\\b((?!000|666|9)\\d{3}-(?!00)\\d\\d-(?!0000)\\d{4})\\b"),
          rule(
              "(?<!\\w)(\\+[1-9](?:[ ().-]{0,2}\\d){7,14}|(?:\\(\\d{3}\\) ?|\\d{3}[.-])\\d{3}[.-]\\d{4})\\b"),
          rule("(?<![\\w.])((?:" + OCTET + "\\.){3}" + OCTET + ")(?!\\w|\\.\\d)"),
          rule("(?<!\\w)((?:G:){7}G|(?:G:){1,6}(?::G){1,6}|::G)(?!\\w)".replace("G", GROUP)));

  private RegexRedactor() {}

  private static Rule rule(String regex) {
    return new Rule(Pattern.compile(regex), value -> true);
  }

  static String redact(String input) {
    String text = input;
    for (Rule rule : RULES) {
      Matcher matcher = rule.pattern().matcher(text);
      StringBuilder out = new StringBuilder(0);
      int copied = 0;
      while (matcher.find()) {
        if (rule.check().test(matcher.group(1))) {
          out.append(text, copied, matcher.start(1)).append(Redactor.MARKER);
          copied = matcher.end(1);
        }
      }
      text = copied == 0 ? text : out + text.substring(copied);
    }
    return text;
  }

  private static boolean passesLuhn(String number) {
    int sum = 0;
    int place = 0;
    for (int i = number.length() - 1; i >= 0; i--) {
      if (Character.isDigit(number.charAt(i))) {
        int digit = (number.charAt(i) - '0') * (1 + place++ % 2);
        sum += digit / 10 + digit % 10;
      }
    }
    return sum % 10 == 0;
  }

  private static boolean passesMod97(String iban) {
    StringBuilder digits = new StringBuilder();
    (iban.substring(4) + iban.substring(0, 4))
        .chars()
        .filter(c -> c != ' ')
        .forEach(c -> digits.append(Character.digit(c, 36)));
    return new BigInteger(digits.toString()).mod(BigInteger.valueOf(97)).intValue() == 1;
  }
}
