package dev.sqlveil.database;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reduces a caller's parameters to the few types that every engine binds alike. */
final class Parameters {
  private static final int MAX_TOTAL_CHARS = 1_000_000;

  /** A driver may spell {@code 1e999999999} out. */
  private static final int MAX_DIGITS = 1000;

  private Parameters() {}

  /** An own copy in which each is null, a String, Boolean, Integer, Long or BigDecimal. */
  static List<@Nullable Object> normalize(List<? extends @Nullable Object> given) {
    List<@Nullable Object> values = new ArrayList<>(given.size());
    long chars = 0;
    for (Object parameter : given) {
      Object value = parameter == null ? null : normalize(parameter, values.size() + 1);
      chars += value instanceof String text ? text.length() : 1;
      if (chars > MAX_TOTAL_CHARS) {
        throw invalid("The parameters hold more than 1,000,000 characters.", "Send less at once.");
      }
      values.add(value);
    }
    return Collections.unmodifiableList(values);
  }

  private static Object normalize(Object value, int number) {
    if (value instanceof String || value instanceof Boolean) {
      return value;
    }
    if (value instanceof Number amount) {
      return narrowest(amount, number);
    }
    if (value instanceof UUID || value instanceof Temporal || value instanceof CharSequence) {
      return value.toString();
    }
    throw invalid(
        "Parameter " + number + " is not a string, number, boolean or null.",
        "Give each item of a list its own placeholder, and JSON as a string.");
  }

  /** PostgreSQL has {@code substr(text, integer)}, but none for a wider type. */
  private static Object narrowest(Number amount, int number) {
    BigDecimal decimal;
    try {
      decimal = new BigDecimal(amount.toString());
    } catch (NumberFormatException e) {
      throw invalid("Parameter " + number + " is not a finite number.", "Send it as a string.");
    }
    if (decimal.precision() > MAX_DIGITS || Math.abs((long) decimal.scale()) > MAX_DIGITS) {
      throw invalid("Parameter " + number + " has more than 1,000 digits.", "Round it.");
    }
    if (decimal.scale() != 0) {
      return decimal;
    }
    BigInteger whole = decimal.toBigInteger();
    if (whole.bitLength() < Integer.SIZE) {
      return whole.intValue();
    }
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : decimal;
  }

  private static SqlveilException invalid(String message, String hint) {
    return new SqlveilException("invalid_arguments", message, hint);
  }
}
