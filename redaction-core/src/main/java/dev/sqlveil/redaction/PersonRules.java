package dev.sqlveil.redaction;

import org.jspecify.annotations.Nullable;

/** Finds the personal data that no single word gives away, such as {@code customers.name}. */
final class PersonRules {
  private final ColumnContext context;
  private final Name column;
  private final Name table;

  PersonRules(ColumnContext context) {
    this.context = context;
    this.column = context.column();
    this.table = context.table();
  }

  /** What the word at {@code i} says of a person here. */
  @Nullable Category match(int i) {
    Term term = column.at(i);
    if (context.kind().isNumeric()) {
      return context.isLast(i) ? inNumber(i) : null;
    }
    if (context.kind() != ValueKind.TEXT) {
      return null;
    }
    if (term.is(Role.NAME) && !context.isDescribed(i) && isPersonsName(i)) {
      return Category.PERSON_NAME;
    }
    if (term.is(Role.NETWORK_OF_PERSON)
        && context.isUnqualified(i)
        && (context.isLast(i) || isHandle(column.last()))
        && context.isAboutPeopleOrAccounts()) {
      return Category.CONTACT;
    }
    if (isDetailOfPerson(i)) {
      return Category.PERSONAL_DETAIL;
    }
    return context.isLast(i) && !column.hasBefore(i, Role.SWITCH) ? asLastWord(i) : null;
  }

  private static boolean isHandle(Term word) {
    return word.is("id") || word.is(Role.LINK) || word.is(Role.NUMBER) || word.is(Role.ACCOUNT);
  }

  private @Nullable Category inNumber(int i) {
    Term term = column.at(i);
    boolean ofPay = context.subject().is(Role.PAY);
    if ((ofPay && term.is(Role.AMOUNT))
        || ((term.is("rate") || term.is("pay"))
            && column.at(i - 1).is(Role.PAY_PERIOD)
            && (ofPay || context.isAboutPeople()))) {
      return Category.PERSONAL_DETAIL;
    }
    if (term.is("last") && isAboutPayment()) {
      return Category.PAYMENT;
    }
    if (!term.is(Role.NUMERIC)) {
      return null;
    }
    return isDetailOfPerson(i) ? Category.PERSONAL_DETAIL : asLastWord(i);
  }

  private boolean isDetailOfPerson(int i) {
    Term term = column.at(i);
    boolean ofSomeone =
        column.at(i - 1).is(Role.PERSON)
            || (context.isUnqualified(i) && context.isAboutPeopleOrAccounts());
    return term.is(Role.OF_PERSON)
        && ofSomeone
        && !column.hasBefore(i, Role.SWITCH)
        && (context.isLast(i) || context.isSpelledOut(i));
  }

  private @Nullable Category asLastWord(int i) {
    Term term = column.at(i);
    Term before = column.at(i - 1);
    if (term.is(Role.NAMES_PERSON) && !before.is("per")) {
      if (!term.plural() || term.is("recipient") || term.is("attendee")) {
        return term.is("user") ? Category.USERNAME : Category.PERSON_NAME;
      }
    }
    if (term.is(Role.PERSON) && !term.is(Role.NOT_ONLY_PERSON) && !term.plural() && i == 0) {
      return Category.PERSON_NAME;
    }
    if (term.is("mac") || (term.is("host") && before.is(Role.PERSON))) {
      return Category.IP_ADDRESS;
    }
    if (term.is("by") && before.is(Role.DEED)) {
      return Category.PERSON_NAME;
    }
    if (isMailHeader(i) || (term.is(Role.NUMBER) && column.at(0).is("sms"))) {
      return Category.CONTACT;
    }
    if (term.is("contact") && i > 0 && !before.is(Role.EVENT) && !saysHowToContact(before)) {
      return Category.CONTACT;
    }
    if (term.is("last") && isAboutPayment()) {
      return Category.PAYMENT; // last4
    }
    if (isLogin(i)) {
      return Category.USERNAME;
    }
    if (term.is(Role.OF_PLACE)
        && (context.isAboutPeople()
            || context.subject().is(Role.ADDRESS)
            || context.subject().is(Role.WHEREABOUTS)
            || before.is(Role.ADDRESSED)
            || before.is(Role.PERSON)
            || before.is("home"))) {
      return Category.ADDRESS;
    }
    if (term.is(Role.NUMBER)
        && (context.isAboutPeople()
            ? isOfficialScheme(i - 1)
            : before.is(Role.DOCUMENT) && siblingsDescribePeople())) {
      return Category.NATIONAL_ID;
    }
    return context.isUnqualified(i) ? contentOfTable(term) : null;
  }

  private static boolean saysHowToContact(Term word) {
    return word.is("preferred") || word.is("of") || word.is("to") || word.is(Role.DESCRIPTOR);
  }

  private boolean isAboutPayment() {
    return context.subject().is(Role.PAYMENT) || table.has(Role.PAYS);
  }

  private boolean isMailHeader(int i) {
    Term term = column.at(i);
    Term before = column.at(i - 1);
    if (!term.is("from") && !term.is("to") && !term.is("cc")) {
      return false;
    }
    return before.is(Role.MESSAGE) || (context.isUnqualified(i) && table.has(Role.MESSAGE));
  }

  /** {@code imap_login} is a name, and {@code last_login} a time. */
  private boolean isLogin(int i) {
    Term before = column.at(i - 1);
    return column.at(i).is("login")
        ? !before.is(Role.EVENT) && !before.is(Role.TIME) && !before.is(Role.DESCRIPTOR)
        : column.at(i).is("handle") && context.isAboutPeople();
  }

  /** Each country numbers its people under acronyms of its own: {@code epf_no}, {@code chi_no}. */
  private boolean isOfficialScheme(int i) {
    Term word = column.at(i);
    return word.is(Role.DOCUMENT)
        || (word.isUnknown() && word.text().length() <= 4 && !context.isUnqualified(i + 1));
  }

  /** {@code value} or {@code number} holds whatever the table is named for. */
  private @Nullable Category contentOfTable(Term term) {
    Term subject = context.subject();
    if (subject.is("identifier") && term.is("identifier") && table.has(Role.PERSON)) {
      return Category.NATIONAL_ID;
    }
    Role role = subject.is("card") ? Role.PAYMENT : subject.sensitive();
    if (role == null || role.category == Category.CREDENTIAL) {
      return null;
    }
    boolean holdsValue =
        switch (term.text()) {
          case "code" -> role == Role.NATIONAL_ID;
          case "identifier" -> role == Role.NATIONAL_ID || role == Role.CONTACT;
          case "formatted", "full", "text", "string", "raw", "original" -> true;
          default -> term.is(Role.CARRIER) && term.is(Role.CONTENT);
        };
    return holdsValue ? role.category : null;
  }

  private boolean isPersonsName(int i) {
    int qualifier = i - 1;
    boolean styled = column.at(qualifier).is(Role.NAME_STYLE) || column.at(qualifier).is(Role.FULL);
    if (styled) {
      qualifier--;
    }
    Term before = column.at(qualifier);
    Term subject = context.subject();
    if (before.is(Role.PERSON) || before.is(Role.ADDRESSED)) {
      return !table.has(Role.MACHINE) && !before.is("profile");
    }
    if (before.is("by") || before.is("replyto") || before.is("email")) {
      return true;
    }
    if (before.is(Role.ACCOUNT)) {
      Term kind = column.at(qualifier - 1);
      return kind.is(Role.ADDRESSED) || kind.is(Role.PAYS) || isAboutPayment();
    }
    if (column.at(i - 1).is(Role.FULL)) {
      return !before.is(Role.THING) && !subject.is(Role.THING);
    }
    if (context.isAboutPeople()) {
      // In a table of people, any name is a person's unless it is known to be something else's.
      return !before.is(Role.THING) && !before.is(Role.DESCRIPTOR) && !before.is("profile");
    }
    return context.isUnqualified(qualifier + 1)
        && (subject.is(Role.ADDRESS)
            || subject.is(Role.SIGNED)
            || subject.is("creditcard")
            || subject.is("identity")
            || subject.is("bankaccount")
            || (styled && subject.is(Role.ACCOUNT))
            || (!subject.is(Role.THING) && !table.has(Role.MACHINE) && siblingsDescribePeople()));
  }

  /** A spreadsheet called "export" says what its rows are only through its other columns. */
  private boolean siblingsDescribePeople() {
    for (String sibling : context.siblings()) {
      Name name = Name.of(sibling);
      Term only = name.size() == 1 ? name.last() : Term.NONE;
      // The accounts of a sales team are firms, which have e-mail too.
      boolean mayBeFirm = only.is(Role.CONTACT) && context.subject().is(Role.ACCOUNT);
      if (only.is(Role.BIRTH_DATE) || (only.is(Role.MARKS_PERSON) && !mayBeFirm)) {
        return true;
      }
    }
    return false;
  }
}
