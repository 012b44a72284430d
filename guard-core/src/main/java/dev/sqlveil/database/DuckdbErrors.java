package dev.sqlveil.database;

import dev.sqlveil.schema.FileFault;
import java.sql.SQLException;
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
  private static final Pattern ECHO = Pattern.compile("\\n\\nLINE \\d+: ");

  /** Names from the whole catalog. */
  private static final Pattern SUGGESTION =
      Pattern.compile("(?s)(Did you mean|Candidate (bindings|tables)).*");

  /** Kinds that arise before any row is read. They may quote a name such as {@code file}. */
  private static final Set<String> OF_THE_TEXT =
      Set.of(
          "Binder",
          "Parser",
          "Syntax",
          "Catalog",
          "Parameter Not Allowed",
          "Parameter Not Resolved");

  /** Kinds that tell of the values which the query computes on, unless a reader raised them. */
  private static final Set<String> OF_VALUES =
      Set.of(
          "Conversion",
          "Out of Range",
          "Invalid Input",
          "Invalid type",
          "Mismatch Type",
          "Divide by Zero",
          "Decimal",
          "Not implemented",
          "TransactionContext");

  private static final Pattern QUOTES_A_PATH =
      Pattern.compile("(?i)\\bfile:? [=\"']|read_(csv|json|parquet)");
  private static final Pattern OF_A_READER =
      Pattern.compile("(?i)\\b(files?|csv|parquet|thrift|original line|maximum_object_size)\\b");

  private static final int MAX_CHARS = 1000;

  private DuckdbErrors() {}

  static Fault describe(SQLException error) {
    String text = String.valueOf(error.getMessage());
    Matcher parts = FORM.matcher(text);
    if (!parts.find()) {
      return text.contains("closed")
          ? Fault.of(Fault.Kind.CONNECTION)
          : fault("Error", "DuckDB could not run the query.", "");
    }
    String kind = parts.group(1);
    String codes = kind + " Error";
    if (kind.equals("FATAL") || kind.equals("Connection")) {
      return Fault.of(Fault.Kind.CONNECTION);
    }
    if (kind.equals("Out of Memory")) {
      return fault(
          codes,
          "The query needs more memory than DuckDB may use.",
          "Filter first, group by fewer distinct values, or select fewer columns.");
    }
    if (kind.equals("INTERNAL")) {
      return fault(codes, "DuckDB met a fault of its own.", "Write the query another way.");
    }
    Matcher echo = ECHO.matcher(parts.group(2));
    String message = echo.find() ? parts.group(2).substring(0, echo.start()) : parts.group(2);
    boolean harmless =
        !QUOTES_A_PATH.matcher(message).find()
            && (OF_THE_TEXT.contains(kind)
                || (OF_VALUES.contains(kind) && !OF_A_READER.matcher(message).find()));
    if (!harmless) {
      return fault(codes, "A file cannot be read. " + FileFault.of(error).getMessage(), "");
    }
    String shown = JsonText.cut(SUGGESTION.matcher(message).replaceFirst("").strip(), MAX_CHARS);
    return new Fault(
        kind.equals("Catalog") ? Fault.Kind.OWNERS_CODE : Fault.Kind.QUERY, codes, shown, "", -1);
  }

  private static Fault fault(String kind, String message, String hint) {
    return new Fault(Fault.Kind.QUERY, kind, message, hint, -1);
  }
}
