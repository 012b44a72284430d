package dev.sqlveil.redaction;

/** The kind of sensitive data that a column holds. */
public enum Category {
  CREDENTIAL("a credential"),
  PERSON_NAME("a person's name"),
  USERNAME("a login name"),
  CONTACT("contact details"),
  ADDRESS("an address"),
  BIRTH_DATE("a date or place of birth"),
  NATIONAL_ID("an official identity number"),
  PAYMENT("a card or account number"),
  IP_ADDRESS("a network address"),
  /** Gender, pay, a photograph and the like. */
  PERSONAL_DETAIL("a personal detail");

  private final String description;

  Category(String description) {
    this.description = description;
  }

  /** A few words for messages, such as "a credential". */
  public String description() {
    return description;
  }
}
