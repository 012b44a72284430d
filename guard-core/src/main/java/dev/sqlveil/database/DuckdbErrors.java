package dev.sqlveil.database;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes DuckDB's errors apart, which are text alone. Security-critical: those of its file readers
 * quote whole rows, with the columns that the query never named.
 */
final class DuckdbErrors {
  /** "Conversion Error: what happened". The driver may put words of its own before it. */
  private static final Pattern FORM =
      Pattern.compile("(?sm)^(?:Error: )?([A-Za-z][A-Za-z ]{1,30}) Error: (.*)");

  /** The echo of the statement, which holds our text around the caller's. */
  private static final Pattern ECHO = Pattern.compile("(?s)\\s*\\n\\s*LINE \\d+: .*");

  /** Names from the whole catalog. */
  private static final Pattern SUGGESTION =
      Pattern.compile("(?s)\\s*(Did you mean|Candidate (bindings|tables)).*");

  /** Kinds that tell of the query and of the values that it computes on. */
  private static final Set<String> OF_THE_QUERY =
      Set.of(
          "Binder",
          "Parser",
          "Syntax",
          "Conversion",
          "Out of Range",
          "Invalid Input",
          "Invalid type",
          "Mismatch Type",
          "Divide by Zero",
          "Decimal",
          "Not implemented",
          "Parameter Not Allowed",
          "Parameter Not Resolved",
          "TransactionContext");

  private static final Pattern OF_A_FILE =
      Pattern.compile("(?i)\\b(files?|csv|parquet|thrift|original line|read_json\\w*)\\b");

  private static final int MAX_CHARS = 1000;

  private DuckdbErrors() {}

  static Fault describe(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.find()) {
      return text.contains("closed")
          ? Fault.of(Fault.Kind.CONNECTION)
          : fault("Error", "DuckDB could not run the query.", "");
    }
    String kind = parts.group(1) + " Error";
    String message = ECHO.matcher(parts.group(2)).replaceFirst("");
    String shown = JsonText.cut(SUGGESTION.matcher(message).replaceFirst(""), MAX_CHARS);
    return switch (parts.group(1)) {
      case "FATAL", "Connection" -> Fault.of(Fault.Kind.CONNECTION);
      case "Out of Memory" ->
          fault(
              kind,
              "The query needs more memory than DuckDB may use.",
              "Filter first, group by fewer distinct values, or select fewer columns.");
      case "Catalog" -> new Fault(Fault.Kind.OWNERS_CODE, kind, shown, "", -1);
      default ->
          OF_THE_QUERY.contains(parts.group(1)) && !OF_A_FILE.matcher(parts.group(2)).find()
              ? fault(kind, shown, "")
              : fault(kind, "DuckDB could not read the data.", "");
    };
  }

  private static Fault fault(String kind, String message, String hint) {
    return new Fault(Fault.Kind.QUERY, kind, message, hint, -1);
  }
}
