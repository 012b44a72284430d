package dev.sqlveil.redaction;

import org.jspecify.annotations.Nullable;

/**
 * What a word says about a column. Each is a section of {@code vocabulary.txt}, explained there.
 */
enum Role {
  CREDENTIAL(Category.CREDENTIAL),
  CREDENTIAL_LAST(Category.CREDENTIAL),
  PERSON_NAME(Category.PERSON_NAME),
  USERNAME(Category.USERNAME),
  CONTACT(Category.CONTACT),
  CONTACT_LAST(Category.CONTACT),
  SOCIAL(Category.CONTACT),
  ADDRESS(Category.ADDRESS),
  BIRTH_DATE(Category.BIRTH_DATE),
  NATIONAL_ID(Category.NATIONAL_ID),
  NATIONAL_ID_LAST(Category.NATIONAL_ID),
  PAYMENT(Category.PAYMENT),
  PAYMENT_LAST(Category.PAYMENT),
  IP_ADDRESS(Category.IP_ADDRESS),
  PERSONAL_DETAIL(Category.PERSONAL_DETAIL),
  CREDENTIAL_ALONE,
  PURPOSE,
  SECRET_FORM,
  KEY_KIND,
  KEYED,
  ACTIVITY,
  PUBLISHED,
  TECHNICAL,
  EVERYDAY,
  SIGNED,
  EVENT,
  SETTING,
  NOT_CREDENTIAL,
  OF_PERSON,
  NETWORK_OF_PERSON,
  MARKS_PERSON,
  OF_PLACE,
  WHEREABOUTS,
  SPELLS_OUT,
  DOCUMENT,
  DEED,
  MESSAGE,
  PAYS,
  PERSON,
  ADDRESSED,
  NAMES_PERSON,
  NOT_ONLY_PERSON,
  ACCOUNT,
  MACHINE,
  NAME,
  NAME_STYLE,
  FULL,
  THING,
  VAULT,
  CONTENT,
  PAY,
  PAY_PERIOD,
  AMOUNT,
  ENCRYPTED,
  FILLER,
  KEY,
  DESCRIPTOR,
  LINK,
  TIME,
  QUESTION,
  SWITCH,
  NUMERIC,
  CARRIER,
  NUMBER,
  STEM,
  ENDING,
  PLAIN;

  final @Nullable Category category;

  Role() {
    this(null);
  }

  Role(@Nullable Category category) {
    this.category = category;
  }

  boolean countsOnlyLast() {
    return this == CREDENTIAL_LAST
        || this == CONTACT_LAST
        || this == NATIONAL_ID_LAST
        || this == PAYMENT_LAST;
  }
}
