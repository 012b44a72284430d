package dev.sqlveil.redaction;

/** A column's name beside its table's, and what the rules for both kinds of data ask of them. */
record ColumnContext(Name column, ValueKind kind, Name table, Iterable<String> siblings) {
  Term at(int i) {
    return column.at(i);
  }

  boolean isLast(int i) {
    return i == column.size() - 1;
  }

  Term subject() {
    return table.subject();
  }

  /** Whether a later word makes the column a fact about the value, as in {@code token_type}. */
  boolean isDescribed(int i) {
    if (isSpelledOut(i)) {
      return false;
    }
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
      if (describes && !continues(at(i), later)) {
        return true;
      }
    }
    return false;
  }

  /** In a table of people, {@code race_desc} and {@code gender_source_value} hold the detail. */
  boolean isSpelledOut(int i) {
    boolean detail = at(i).is(Role.PERSONAL_DETAIL) || at(i).is(Role.OF_PERSON);
    return kind == ValueKind.TEXT
        && detail
        && !at(i).is(Role.PAY)
        && !at(i).is(Role.EVENT)
        && column.last().is(Role.SPELLS_OUT)
        && isAboutPeople();
  }

  /** The pairs in which a describing word still means the value, as in {@code birth_year}. */
  boolean continues(Term term, Term later) {
    if (term.is(Role.BIRTH_DATE)) {
      return later.is(Role.TIME) || later.is("city") || later.is("country");
    }
    if (term.is(Role.SOCIAL)) {
      return later.is(Role.LINK) || later.is("id") || later.is("name");
    }
    if (term.isCardExpiry()) {
      return later.is(Role.TIME);
    }
    if (term.is(Role.PAY)) {
      return later.is(Role.AMOUNT);
    }
    if (kind != ValueKind.TEXT) {
      return false;
    }
    return switch (later.text()) {
      case "prefix" -> term.is(Role.PERSON_NAME);
      case "id" -> term.is(Role.NATIONAL_ID) || term.is("sin") || term.is("userlogin");
      case "image", "file" -> term.is(Role.NATIONAL_ID);
      case "key", "confirmation" -> term.is(Role.CREDENTIAL) || term.is("pass");
      case "name" -> term.is("street") || term.is(Role.PERSON_NAME);
      case "config", "option", "setting", "param", "header" -> term.is("encrypted");
      default -> false;
    };
  }

  /** Whether only a prefix such as the {@code c} of {@code c_name} comes before the word. */
  boolean isUnqualified(int i) {
    Term before = at(i - 1);
    return i <= 0
        || (before.text().length() <= 2 && !before.is("db") && !before.is("os"))
        || before.is(subject().text())
        || before.is(Role.PERSON)
        || (before.isUnknown() && abbreviates(before.text(), subject().text()));
  }

  /** {@code mbr} and {@code mem} both abbreviate "member". */
  static boolean abbreviates(String letters, String word) {
    int at = 0;
    for (int i = 0; i < letters.length() && at >= 0; i++) {
      int found = word.indexOf(letters.charAt(i), at);
      at = found < 0 || (i == 0 && found > 0) ? -1 : found + 1;
    }
    return at > 0;
  }

  /** Whether each row of the table is a person. */
  boolean isAboutPeople() {
    int subject = table.subjectIndex();
    boolean theirAccount =
        table.at(subject - 1).is(Role.PERSON)
            && (table.at(subject).is(Role.ACCOUNT) || table.at(subject).is("login"));
    return (table.at(subject).is(Role.PERSON) || theirAccount) && !table.has(Role.MACHINE);
  }

  boolean isAboutPeopleOrAccounts() {
    return isAboutPeople() || subject().is(Role.ACCOUNT);
  }
}
