package dev.sqlveil.redaction;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules that judge one column. A name reads like an English noun phrase, whose last word says
 * what it is: {@code billing_email} is an address, {@code email_status} is a status.
 */
final class ColumnRules {
  private final String tableName;
  private final Name column;
  private final ValueKind kind;
  private final ColumnContext context;

  ColumnRules(String table, String column, ValueKind kind) {
    this(table, column, kind, List.of());
  }

  ColumnRules(String table, String column, ValueKind kind, Iterable<String> siblings) {
    this.tableName = table;
    this.column = Name.of(column);
    this.kind = kind;
    this.context = new ColumnContext(this.column, kind, Name.of(table), siblings);
  }

  @Nullable Classification classify() {
    if (kind == ValueKind.NETWORK) {
      return new Classification(Category.IP_ADDRESS, "its type holds a network address");
    }
    if (column.size() == 0 || column.at(0).is(Role.QUESTION) || isSurrogateKey()) {
      return null;
    }
    CredentialRules credentials = new CredentialRules(context);
    PersonRules people = new PersonRules(context);
    // From the right, as the last sensitive word decides: `email_token` is a credential.
    for (int i = column.size() - 1; i >= 0; i--) {
      Term term = column.at(i);
      Role role = term.sensitive();
      if (role != null && role.category != null && holdsValue(i, role)) {
        return new Classification(role.category, suggests(term, role.category));
      }
      Category category = credentials.match(i) ? Category.CREDENTIAL : people.match(i);
      if (category != null) {
        String where = tableName.isEmpty() ? "" : " in \"" + tableName + "\"";
        return new Classification(category, suggests(term, category) + where);
      }
    }
    return null;
  }

  private static String suggests(Term term, Category category) {
    return "\"" + term.text() + "\" suggests " + category.description();
  }

  private boolean isSurrogateKey() {
    Term last = column.last();
    boolean keyFirst = column.at(0).is("id") || column.at(0).is("fk");
    if (kind == ValueKind.UUID) {
      return keyFirst || last.text().endsWith("id");
    }
    if (column.size() == 2 && column.at(0).is(Role.SOCIAL) && context.isAboutPeople()) {
      return false; // `twitter_id` is another site's key, and finds the person there.
    }
    return (kind == ValueKind.INTEGER || kind == ValueKind.SMALL_INTEGER)
        && (keyFirst
            || (!last.is(Role.NUMERIC)
                && (last.is(Role.KEY)
                    || last.text().endsWith("id")
                    || last.text().endsWith("key"))));
  }

  private boolean holdsValue(int i, Role role) {
    Term term = column.at(i);
    Term next = column.at(i + 1);
    if (role.countsOnlyLast()
        && !context.isLast(i)
        && !next.is(Role.CARRIER)
        && !next.is(Role.ENCRYPTED)
        && !(role == Role.CREDENTIAL_LAST && next.is(Role.SECRET_FORM))
        && !context.continues(term, next)) {
      return false;
    }
    return !meansSomethingElse(i, role) && fitsType(i, role) && !context.isDescribed(i);
  }

  private boolean meansSomethingElse(int i, Role role) {
    Term term = column.at(i);
    Term before = column.at(i - 1);
    return (term.is(Role.EVERYDAY) && before.is(Role.NOT_CREDENTIAL))
        || (term.is("nickname") && before.is(Role.THING))
        || (role == Role.ADDRESS && before.is(Role.TECHNICAL))
        || (role == Role.CONTACT_LAST && before.is(Role.DESCRIPTOR) && before.is(Role.THING))
        || (column.hasBefore(i, Role.SETTING) && role.category != Category.CREDENTIAL)
        || (role == Role.CONTACT && context.subject().is("country"))
        // Analysts count sessions, and the one that a page view names signs nobody in.
        || (term.is("sessionid") && context.table().has(Role.ACTIVITY));
  }

  private boolean fitsType(int i, Role role) {
    Term term = column.at(i);
    return switch (kind) {
      case TEXT -> true;
      case BOOLEAN -> (term.is("gender") || term.is("sex")) && isBare(i);
      case CODE -> role == Role.PERSONAL_DETAIL || role == Role.PERSON_NAME;
      case TEMPORAL -> role == Role.BIRTH_DATE || term.isCardExpiry();
      case UUID -> role == Role.CREDENTIAL;
      default -> fitsNumber(i, role);
    };
  }

  private boolean isBare(int i) {
    return context.isLast(i) && context.isUnqualified(i);
  }

  private boolean fitsNumber(int i, Role role) {
    Term term = column.at(i);
    if (term.plural()
        || column.hasBefore(i, Role.SWITCH)
        || (i > 1 && column.at(i - 1).is("per"))) {
      return false;
    }
    for (int j = i + 1; j < column.size(); j++) {
      if (!column.at(j).is(Role.CARRIER) && !context.continues(term, column.at(j))) {
        return false;
      }
    }
    if (role == Role.PERSONAL_DETAIL || role == Role.BIRTH_DATE || term.isCardExpiry()) {
      return true;
    }
    if (kind == ValueKind.SMALL_INTEGER) {
      return term.is("pin") || term.is("cvv") || term.is("cvc");
    }
    return role == Role.CREDENTIAL
        || (role == Role.SOCIAL && !context.isLast(i))
        || term.is(Role.NUMERIC)
        || term.text().endsWith("number")
        || isIdentifyingNumber(i, role);
  }

  /** {@code mobile} and {@code credit_card} are a count and an amount, except in a person's row. */
  private boolean isIdentifyingNumber(int i, Role role) {
    Term term = column.at(i);
    return (role == Role.NATIONAL_ID
            || role == Role.PAYMENT
            || (role == Role.CONTACT_LAST && !term.is("mail")))
        && (column.at(i + 1).is(Role.NUMBER)
            || term.text().endsWith("no")
            || term.text().endsWith("num")
            || (kind == ValueKind.INTEGER && context.isAboutPeople()));
  }
}
