package dev.sqlveil.redaction;

import java.util.List;

/** The name of a column or table, as terms. Beyond its ends stands {@link Term#NONE}. */
record Name(List<Term> terms) {
  static Name of(String text) {
    return new Name(Vocabulary.terms(text));
  }

  int size() {
    return terms.size();
  }

  Term at(int i) {
    return i >= 0 && i < terms.size() ? terms.get(i) : Term.NONE;
  }

  Term last() {
    return at(size() - 1);
  }

  boolean has(Role role) {
    return hasBefore(size(), role);
  }

  boolean hasBefore(int end, Role role) {
    for (int i = 0; i < end; i++) {
      if (at(i).is(role)) {
        return true;
      }
    }
    return false;
  }

  /** Where the word stands that says what a table's rows are, or -1. */
  int subjectIndex() {
    int i = size() - 1;
    while (at(i).is(Role.FILLER) || (i > 0 && at(i).isAbbreviation())) {
      i--;
    }
    return i;
  }

  /** What a table's rows are: {@code customer} in {@code dim_customer_data}. */
  Term subject() {
    return at(subjectIndex());
  }
}
