package dev.sqlveil.redaction;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules that judge one column. A name reads like an English noun phrase, whose last word says
 * what it is: {@code billing_email} is an address, {@code email_status} is a status.
 */
final class ColumnRules {
  private final String tableName;
  private final List<Term> column;
  private final ValueKind kind;
  private @Nullable List<Term> table;

  ColumnRules(String table, String column, ValueKind kind) {
    this.tableName = table;
    this.column = Vocabulary.terms(column);
    this.kind = kind;
  }

  @Nullable Classification classify() {
    if (kind == ValueKind.NETWORK) {
      return new Classification(Category.IP_ADDRESS, "its type holds a network address");
    }
    if (kind == ValueKind.BOOLEAN
        || column.isEmpty()
        || at(0).is(Role.QUESTION)
        || isSurrogateKey()) {
      return null;
    }
    // From the right, as the last sensitive word decides: `email_token` is a credential.
    for (int i = column.size() - 1; i >= 0; i--) {
      Term term = at(i);
      Role role = term.sensitive();
      if (role != null && role.category != null && holdsValue(i, role)) {
        return new Classification(role.category, suggests(term, role.category));
      }
      Category category = inContext(i);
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
    Term last = at(column.size() - 1);
    boolean keyFirst = at(0).is("id") || at(0).is("fk");
    if (kind == ValueKind.UUID) {
      return keyFirst || last.text().endsWith("id");
    }
    return (kind == ValueKind.INTEGER || kind == ValueKind.SMALL_INTEGER)
        && (keyFirst
            || (!last.is(Role.NUMERIC)
                && (last.is(Role.KEY)
                    || last.text().endsWith("id")
                    || last.text().endsWith("key"))));
  }

  private boolean holdsValue(int i, Role role) {
    if (role.countsOnlyLast()
        && i < column.size() - 1
        && !at(i + 1).is(Role.CARRIER)
        && !at(i + 1).is(Role.ENCRYPTED)
        && !continues(at(i), at(i + 1))) {
      return false;
    }
    Term term = at(i);
    Term before = at(i - 1);
    if ((term.is(Role.EVERYDAY) && before.is(Role.NOT_CREDENTIAL))
        || (term.is("nickname") && before.is(Role.THING))
        || (role == Role.ADDRESS && before.is(Role.TECHNICAL))
        || (role == Role.CONTACT_LAST && before.is(Role.DESCRIPTOR) && before.is(Role.THING))
        || (anyBefore(i, Role.SETTING) && role.category != Category.CREDENTIAL)) {
      return false;
    }
    boolean fits =
        switch (kind) {
          case TEXT -> true;
          case CODE -> role == Role.PERSONAL_DETAIL || role == Role.PERSON_NAME;
          case TEMPORAL -> role == Role.BIRTH_DATE;
          case UUID -> role == Role.CREDENTIAL;
          default -> fitsNumber(i, role);
        };
    return fits && !isDescribed(i);
  }

  private boolean fitsNumber(int i, Role role) {
    Term term = at(i);
    if (term.plural() || anyBefore(i, Role.SWITCH)) {
      return false;
    }

    for (int j = i + 1; j < column.size(); j++) {
      if (!at(j).is(Role.CARRIER) && !continues(term, at(j))) {
        return false;
      }
    }
    if (role == Role.PERSONAL_DETAIL || role == Role.BIRTH_DATE) {
      return true;
    }
    if (kind == ValueKind.SMALL_INTEGER) {
      return term.is("pin") || term.is("cvv") || term.is("cvc");
    }
    return role == Role.CREDENTIAL || term.is(Role.NUMERIC);
  }

  /** Whether a later word makes the column a fact about the value, as in {@code token_type}. */
  private boolean isDescribed(int i) {
    Term term = at(i);
    for (int j = i + 1; j < column.size(); j++) {
      Term later = at(j);
      if (later.is("for") || later.is("of")) {
        return false;
      }
      boolean describes =
          later.is(Role.DESCRIPTOR)
              || later.is(Role.KEY)
              || later.is(Role.LINK)
              || later.is(Role.TIME);
      if (describes && !continues(term, later)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The pairs in which a describing word still means the value: {@code birth_year}, {@code
   * twitter_url}.
   */
  private boolean continues(Term term, Term later) {
    return (term.is(Role.BIRTH_DATE) && later.is(Role.TIME))
        || (term.is(Role.SOCIAL) && (later.is(Role.LINK) || later.is("id") || later.is("name")))
        || (term.is(Role.PERSON_NAME) && later.is("prefix"))
        || (term.is(Role.PAY) && later.is(Role.AMOUNT))
        || (kind == ValueKind.TEXT
            && later.is("id")
            && (term.is(Role.NATIONAL_ID) || term.is("sin")))
        || (kind == ValueKind.TEXT
            && term.is(Role.CREDENTIAL)
            && (later.is("key") || later.is("confirmation")));
  }

  /** Judges a word that is sensitive only beside other words or in certain tables. */
  private @Nullable Category inContext(int i) {
    Term term = at(i);
    boolean last = i == column.size() - 1;
    if (kind.isNumeric()) {
      if (last && term.is(Role.AMOUNT) && subject().is(Role.PAY)) {
        return Category.PERSONAL_DETAIL;
      }
      if (!term.is(Role.NUMERIC)) {
        return null;
      }
    } else if (kind != ValueKind.TEXT && !(kind == ValueKind.UUID && term.is("key"))) {
      return null;
    }
    if (term.is("key") && isSecretKey(i)) {
      return Category.CREDENTIAL;
    }
    if (term.is(Role.NAME) && !isDescribed(i) && isPersonsName(i)) {
      return Category.PERSON_NAME;
    }
    if (term.is(Role.ENCRYPTED) && !isDescribed(i) && column.size() > 1 && !anySensitive()) {
      return Category.CREDENTIAL;
    }
    if (!last) {
      return null;
    }
    if (term.is(Role.NAMES_PERSON) && !term.plural() && !anyBefore(i, Role.SWITCH)) {
      return term.is("user") ? Category.USERNAME : Category.PERSON_NAME;
    }
    if (column.size() == 1
        && (term.is("from") || term.is("to") || term.is("cc"))
        && (subject().is("email") || subject().is("mail"))) {
      return Category.CONTACT;
    }
    if (term.is("activation") && isAboutPeople()) {
      return Category.CREDENTIAL;
    }
    if (term.is("last") && subject().is(Role.PAYMENT)) {
      return Category.PAYMENT;
    } // last4
    if ((term.is("number") || term.is("no")) && at(0).is("sms")) {
      return Category.CONTACT;
    }
    // `imap_login` is a name, and `last_login` a time.
    if ((term.is("login")
            && !at(i - 1).is(Role.EVENT)
            && !anyBefore(i, Role.SWITCH)
            && !at(i - 1).is(Role.TIME)
            && !at(i - 1).is(Role.DESCRIPTOR))
        || (term.is("handle") && isAboutPeople())) {
      return Category.USERNAME;
    }
    if (term.is(Role.OF_PERSON)
        && isUnqualified(i)
        && (isAboutPeople() || subject().is(Role.ACCOUNT))) {
      return Category.PERSONAL_DETAIL;
    }
    if (term.is(Role.OF_PLACE)
        && (isAboutPeople() || subject().is(Role.ADDRESS) || at(i - 1).is(Role.ADDRESSED))) {
      return Category.ADDRESS;
    }
    return term.is(Role.CONTENT) && isUnqualified(i) ? contentOfTable(term) : null;
  }

  /** Most keys are names or joins. One of an unknown kind in a table of users is a secret. */
  private boolean isSecretKey(int i) {
    if (anyBefore(i, Role.PUBLISHED) || isDescribed(i)) {
      return false;
    }
    Term before = at(i - 1);
    boolean unknownKind = before.roles() == 0 && before.text().length() > 2;
    return anyBefore(i, Role.KEY_KIND)
        || (unknownKind && kind == ValueKind.TEXT && subject().is("user"));
  }

  /** What {@code value}, {@code key} or {@code number} holds: whatever the table is named for. */
  private @Nullable Category contentOfTable(Term term) {
    Term subject = subject();
    if (term.is("id") || term.is("identifier")) {
      // Web frameworks use the cookie's value as the key of their session table.
      boolean webSession =
          subject.is("session")
              && column.size() == 1
              && (table().size() == 1 || tableHas(Role.PERSON) || tableHas(Role.KEY_KIND, subject));
      return webSession ? Category.CREDENTIAL : null;
    }
    boolean keyLike = term.is("key") || term.is("hash") || term.is("seed");
    if ((keyLike && tableHas(Role.CREDENTIAL)) || (subject.is("key") && tableHas(Role.KEY_KIND))) {
      return Category.CREDENTIAL;
    }
    if (subject.is("variable")) {
      return term.is("value") ? Category.CREDENTIAL : null;
    }
    if (subject.is(Role.CREDENTIAL) || subject.is(Role.VAULT)) {
      return term.is("number") || term.is("no") || term.is("num") ? null : Category.CREDENTIAL;
    }
    // A pending user's or an invitation's code is what signs its holder up.
    boolean pending =
        subject.is("invite")
            || subject.is("invitation")
            || (subject.is("user") && table().get(0).is("temp"));
    if ((term.is("hash") && (subject.is(Role.PERSON) || subject.is(Role.ACCOUNT)))
        || (pending && (term.is("code") || keyLike))) {
      return Category.CREDENTIAL;
    }
    Role role = subject.is("card") ? Role.PAYMENT : subject.sensitive();
    return role != null && term.is(Role.CARRIER) && !term.is("code") ? role.category : null;
  }

  private boolean isPersonsName(int i) {
    int qualifier = i - 1;
    boolean styled = at(qualifier).is(Role.NAME_STYLE) || at(qualifier).is(Role.FULL);
    if (styled) {
      qualifier--;
    }
    Term before = at(qualifier);
    if (before.is(Role.PERSON) || before.is(Role.ADDRESSED)) {
      return !tableHas(Role.MACHINE);
    }
    if (before.is(Role.ACCOUNT)) {
      return at(qualifier - 1).is(Role.ADDRESSED) || at(qualifier - 1).is("bank");
    }
    if (at(i - 1).is(Role.FULL)) {
      return !before.is(Role.THING) && !subject().is(Role.THING);
    }
    if (isAboutPeople()) {
      // In a table of people, any name is a person's unless it is known to be something else's.
      return !before.is(Role.THING) && !before.is(Role.DESCRIPTOR);
    }
    return isUnqualified(qualifier + 1)
        && (subject().is(Role.ADDRESS)
            || subject().is(Role.SIGNED)
            || subject().is("creditcard")
            || subject().is("identity")
            || (styled && subject().is(Role.ACCOUNT)));
  }

  /** Whether only a prefix such as the {@code c} of {@code c_name} comes before the word. */
  private boolean isUnqualified(int i) {
    Term before = at(i - 1);
    return i <= 0
        || (before.text().length() <= 2 && !before.is("db") && !before.is("os"))
        || before.is(subject().text())
        || before.is(Role.PERSON)
        || (before.roles() == 0 && subject().text().startsWith(before.text()));
  }

  private boolean isAboutPeople() {
    return subject().is(Role.PERSON) && !tableHas(Role.MACHINE);
  }

  /**
   * The word that says what the table's rows are: {@code customer} in {@code dim_customer_data}.
   */
  private Term subject() {
    List<Term> terms = table();
    for (int i = terms.size() - 1; i >= 0; i--) {
      if (!terms.get(i).is(Role.FILLER)) {
        return terms.get(i);
      }
    }
    return Term.NONE;
  }

  private List<Term> table() {
    if (table == null) {
      table = Vocabulary.terms(tableName);
    }
    return table;
  }

  private boolean tableHas(Role role) {
    return tableHas(role, Term.NONE);
  }

  private boolean tableHas(Role role, Term except) {
    for (Term term : table()) {
      if (term.is(role) && !term.equals(except)) {
        return true;
      }
    }
    return false;
  }

  private boolean anyBefore(int i, Role role) {
    for (int j = 0; j < i; j++) {
      if (at(j).is(role)) {
        return true;
      }
    }
    return false;
  }

  private boolean anySensitive() {
    for (Term term : column) {
      if (term.sensitive() != null) {
        return true;
      }
    }
    return false;
  }

  private Term at(int i) {
    return i >= 0 && i < column.size() ? column.get(i) : Term.NONE;
  }
}
