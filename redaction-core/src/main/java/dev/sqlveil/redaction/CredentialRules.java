package dev.sqlveil.redaction;

/** Finds the credentials that no single word gives away, such as {@code reset_hash}. */
final class CredentialRules {
  private final ColumnContext context;
  private final Name column;
  private final Name table;

  CredentialRules(ColumnContext context) {
    this.context = context;
    this.column = context.column();
    this.table = context.table();
  }

  /** Whether the word at {@code i} names a credential here. */
  boolean match(int i) {
    Term term = column.at(i);
    boolean text = context.kind() == ValueKind.TEXT;
    if (context.kind() == ValueKind.INTEGER) {
      return term.is("code") && column.size() == 1 && context.subject().is(Role.CREDENTIAL);
    }
    if (!(text || (context.kind() == ValueKind.UUID && term.is(Role.SECRET_FORM)))
        || context.isDescribed(i)
        || column.hasBefore(i, Role.PUBLISHED)) {
      return false;
    }
    if (term.is(Role.ENCRYPTED)) {
      return column.size() > 1 && column.terms().stream().allMatch(t -> t.sensitive() == null);
    }
    if (term.is("key") && isSecretKey(i)) {
      return true;
    }
    if (term.is(Role.SECRET_FORM) && column.hasBefore(i, Role.PURPOSE)) {
      return !column.at(i - 1).is(Role.DESCRIPTOR) || column.at(i - 1).is(Role.PURPOSE);
    }
    // The rest is too loose for a field in free text, which has no table.
    if (!context.isLast(i) || table.size() == 0) {
      return false;
    }
    if (term.is("uuid") || term.is("guid")) {
      return column.at(i - 1).is(Role.PURPOSE) && context.isAboutPeopleOrAccounts();
    }
    if (term.is(Role.CREDENTIAL_ALONE)) {
      return !column.hasBefore(i, Role.SWITCH) && !column.hasBefore(i, Role.EVENT);
    }
    if (term.is("activation") || term.is("verifier") || term.is("remember")) {
      return column.at(i - 1).is(Role.PURPOSE)
          || (context.isAboutPeopleOrAccounts() && !term.is("remember"))
          || holdsCredentials();
    }
    return term.is(Role.CONTENT)
        && (context.isUnqualified(i) || qualifiesContent(column.at(i - 1)))
        && isContentOfTable(term);
  }

  private static boolean qualifiesContent(Term word) {
    return word.is(Role.CONTENT) || word.is("hashed") || word.is("raw") || word.is("plain");
  }

  /** Most keys are names or joins. One of an unknown kind beside users or services is a secret. */
  private boolean isSecretKey(int i) {
    if (column.hasBefore(i, Role.KEY_KIND) || column.hasBefore(i, Role.PURPOSE)) {
      return !column.at(i - 1).is(Role.THING)
          || column.at(i - 1).is(Role.KEY_KIND)
          || column.at(i - 1).is(Role.PURPOSE);
    }
    Term before = column.at(i - 1);
    Term subject = context.subject();
    return context.kind() == ValueKind.TEXT
        && before.isUnknown()
        && !ColumnContext.abbreviates(before.text(), subject.text())
        && (subject.is("user")
            || subject.is("admin")
            || subject.is(Role.KEYED)
            || ((subject.is("setting") || subject.is("config")) && before.text().length() > 1));
  }

  private boolean holdsCredentials() {
    return table.has(Role.CREDENTIAL) || table.has(Role.PURPOSE) || table.has(Role.VAULT);
  }

  /** {@code value}, {@code key} or {@code code} holds whatever the table is named for. */
  private boolean isContentOfTable(Term term) {
    Term subject = context.subject();
    if (term.is("id") || term.is("identifier")) {
      // Web frameworks use the cookie's value as the key of their session table.
      Term before = table.at(table.subjectIndex() - 1);
      return subject.is("session")
          && column.size() == 1
          && !table.has(Role.ACTIVITY)
          && (table.size() == 1
              || before.isUnknown()
              || before.is(Role.PERSON)
              || before.is(Role.KEY_KIND));
    }
    if (subject.is("variable") || table.has(Role.ENCRYPTED)) {
      return term.is("value");
    }
    if (subject.is(Role.CREDENTIAL) || subject.is(Role.VAULT)) {
      return !term.is(Role.NUMBER);
    }
    if (subject.is("key") || subject.is("code")) {
      return table.has(Role.KEY_KIND) || holdsCredentials() || table.has(Role.PERSON);
    }
    if (!term.is(Role.SECRET_FORM)) {
      return false;
    }
    boolean pendingUser = subject.is("user") && table.at(0).is("temp");
    if (pendingUser || subject.is(Role.PURPOSE)) {
      return true;
    }
    if (term.is("code")) {
      return table.at(table.subjectIndex() - 1).is(Role.PURPOSE) && subject.is("request");
    }
    return table.has(Role.CREDENTIAL)
        || (term.is("key")
            ? (subject.is(Role.KEYED) || subject.is("user")) && table.last().equals(subject)
            : context.isAboutPeopleOrAccounts());
  }
}
