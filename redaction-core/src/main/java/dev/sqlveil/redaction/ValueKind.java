package dev.sqlveil.redaction;

import java.util.Locale;

/** What a column's type lets it hold. */
enum ValueKind {
  BOOLEAN,
  /** Too narrow for most identifying numbers: a switch or an enumeration. */
  SMALL_INTEGER,
  INTEGER,
  /** A number that is not a surrogate key. */
  NUMBER,
  UUID,
  TEMPORAL,
  NETWORK,
  /** One character, or an enumeration. */
  CODE,
  /** Text, bytes, and every type that we do not know. */
  TEXT;

  static ValueKind of(String sqlType) {
    String type = sqlType.strip().toLowerCase(Locale.ROOT);
    int end = 0;
    while (end < type.length()
        && (Character.isLetterOrDigit(type.charAt(end)) || type.charAt(end) == '_')) {
      end++;
    }
    return switch (type.substring(0, end)) {
      case "bool", "boolean", "bit", "flag" -> BOOLEAN;
      case "tinyint", "utinyint", "smallint", "usmallint", "int2", "smallserial" ->
          type.startsWith("tinyint(1)") ? BOOLEAN : SMALL_INTEGER;
      case "int",
          "integer",
          "int4",
          "int8",
          "int32",
          "int64",
          "bigint",
          "mediumint",
          "hugeint",
          "uinteger",
          "ubigint",
          "unsigned",
          "serial",
          "bigserial",
          "oid" ->
          INTEGER;
      case "numeric", "decimal", "number", "real", "float", "float4", "float8", "double", "money" ->
          NUMBER;
      case "uuid", "uniqueidentifier" -> UUID;
      case "date",
          "time",
          "timetz",
          "timestamp",
          "timestamptz",
          "datetime",
          "datetime2",
          "year",
          "interval" ->
          TEMPORAL;
      case "inet", "inet4", "inet6", "cidr", "macaddr", "macaddr8" -> NETWORK;
      case "enum", "set" -> CODE;
      default -> type.endsWith("(1)") ? CODE : TEXT;
    };
  }

  boolean isNumeric() {
    return this == SMALL_INTEGER || this == INTEGER || this == NUMBER;
  }
}
