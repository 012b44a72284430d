package dev.sqlveil.redaction;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges the names of fields in text and JSON, and remembers recent answers. Thread-safe. */
final class FieldNames {
  private static final int CACHE_SIZE = 1024;
  private static final int LONGEST_NAME = 128;

  private static final Set<String> SECOND_WORDS =
      Set.of("key", "code", "number", "no", "id", "birth", "name", "answer");
  private static final Set<String> AMBIGUOUS =
      Set.of("auth", "sig", "signature", "xamzsignature", "xgoogsignature", "session", "sid");

  private static final List<String> SECRET_AS_NUMBER =
      List.of("key", "password", "secret", "token");
  private static final List<String> SURELY_SECRET = List.of("password", "secretkey", "apikey");
  private static final List<String> OWNERS = List.of("server", "service", "system", "host", "role");
  private static final List<String> SURELY_PERSONAL =
      List.of(
          "firstname",
          "lastname",
          "middlename",
          "surname",
          "givenname",
          "familyname",
          "street",
          "streetaddress");

  /** When a field's value is hidden in free text, where a name says less than a column's does. */
  enum Use {
    NONE,
    ALWAYS,
    /** Always, and to the end of the line. */
    HEADER,
    /** {@code phone: 5550101}, but not {@code phone: broken}. */
    IF_DIGITS,
    /** A long random value: PostgreSQL's {@code session_id} is no secret, and PHP's is. */
    IF_OPAQUE,
    /** It may end a name with a blank, such as "API key", or be a query's {@code ?key=}. */
    SECOND_WORD
  }

  /** What a field holds when its value is text, and when it is a number. */
  record Field(String name, @Nullable Category asText, @Nullable Category asNumber, Use use) {}

  private record Member(String parent, String name, ValueKind kind, @Nullable Category category) {}

  private final List<String> extra;
  // Races are harmless: entries are immutable, and a lost one is computed again.
  private final @Nullable Field[] cache = new Field[CACHE_SIZE];
  private final @Nullable Member[] members = new Member[CACHE_SIZE];

  FieldNames(List<String> extra) {
    this.extra = List.copyOf(extra);
  }

  static String fold(String name) {
    StringBuilder folded = new StringBuilder(name.length());
    for (int i = 0; i < name.length(); i++) {
      if (Character.isLetterOrDigit(name.charAt(i))) {
        folded.append(Character.toLowerCase(name.charAt(i)));
      }
    }
    return folded.toString();
  }

  Field lookUp(String text, int start, int end) {
    int hash = 0;
    for (int i = start; i < end; i++) {
      hash = hash * 31 + text.charAt(i);
    }
    int slot = (hash ^ (hash >>> 10)) & (CACHE_SIZE - 1);
    Field field = cache[slot];
    if (field == null
        || field.name().length() != end - start
        || !text.startsWith(field.name(), start)) {
      field = judge(text.substring(start, end));
      cache[slot] = field;
    }
    return field;
  }

  private Field judge(String name) {
    Category asText = category("", name, ValueKind.TEXT);
    Category asNumber = asText == null ? null : category("", name, ValueKind.NUMBER);
    return new Field(name, asText, asNumber, use(fold(name), asText));
  }

  private Use use(String name, @Nullable Category category) {
    if (extra.stream().anyMatch(name::contains)) {
      return Use.ALWAYS;
    }
    if (category == null) {
      return AMBIGUOUS.contains(name) || name.endsWith("session")
          ? Use.IF_OPAQUE
          : SECOND_WORDS.contains(name) ? Use.SECOND_WORD : Use.NONE;
    }
    return switch (category) {
      case CREDENTIAL ->
          name.endsWith("authorization") || name.endsWith("cookie")
              ? Use.HEADER
              : name.equals("sessionid") ? Use.IF_OPAQUE : Use.ALWAYS;
      case NATIONAL_ID, PAYMENT, BIRTH_DATE, CONTACT -> Use.IF_DIGITS;
      default -> SURELY_PERSONAL.stream().anyMatch(name::endsWith) ? Use.ALWAYS : Use.NONE;
    };
  }

  /** Judges a field of the object called {@code parent}, as a column of a table of that name. */
  @Nullable Category category(String parent, String name, ValueKind kind) {
    int slot =
        (parent.hashCode() * 31 + name.hashCode() * 2 + kind.name().length()) & (CACHE_SIZE - 1);
    Member member = members[slot];
    if (member == null
        || member.kind() != kind
        || !member.name().equals(name)
        || !member.parent().equals(parent)) {
      member = new Member(parent, name, kind, classify(parent, name, kind));
      if (parent.length() + name.length() <= LONGEST_NAME) {
        members[slot] = member;
      }
    }
    return member.category();
  }

  private @Nullable Category classify(String parent, String name, ValueKind kind) {
    if (!extra.isEmpty() && extra.stream().anyMatch(fold(name)::contains)) {
      return Category.CREDENTIAL;
    }
    Classification found = new ColumnRules(tail(parent), tail(name), kind).classify();
    if (found == null && namesItsOwnerLast(name)) {
      return Category.CREDENTIAL;
    }
    if (found == null
        && kind == ValueKind.NUMBER
        && SECRET_AS_NUMBER.stream().anyMatch(fold(name)::endsWith)) {
      // A numeric column of this name is a switch or a join, but a field is a secret made of
      // digits.
      return category("", name, ValueKind.TEXT) == Category.CREDENTIAL ? Category.CREDENTIAL : null;
    }
    return found == null ? null : found.category();
  }

  /** Settings are often named from the general to the particular: {@code PASSWORD_DB_SERVER}. */
  private static boolean namesItsOwnerLast(String name) {
    String folded = fold(tail(name));
    return OWNERS.stream().anyMatch(folded::endsWith)
        && SURELY_SECRET.stream().anyMatch(folded::startsWith);
  }

  private static String tail(String name) {
    return name.substring(Math.max(0, name.length() - LONGEST_NAME));
  }
}
