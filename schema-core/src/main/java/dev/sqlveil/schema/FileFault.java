package dev.sqlveil.schema;

import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Why {@link LocalFiles} cannot be read, in words that a caller may see. DuckDB's own quote rows
 * and paths, so of them only a line's number is kept.
 */
public final class FileFault extends SQLException {
  private static final long serialVersionUID = 1;

  private record Cause(Pattern sign, String words) {
    Cause(String sign, String words) {
      this(Pattern.compile("(?i)" + sign), words);
    }
  }

  private static final Pattern LINE =
      Pattern.compile("CSV Error on Line: (\\d{1,12})|\", in line (\\d{1,12}):");

  private static final List<Cause> CAUSES =
      List.of(
          new Cause(
              "Invalid unicode|invalid UTF-8|is not utf-8 encoded",
              "It is not UTF-8 text. Save it as UTF-8."),
          new Cause(
              "Expected Number of Columns",
              "A row has more or fewer cells than the header. Remove notes and totals, and quote"
                  + " cells that hold the separator."),
          new Cause(
              "unterminated quote", "A quoted cell is not closed, or has text after its end."),
          new Cause(
              "Error when converting|JSON transform error|misfit in the file",
              "A value does not fit the type that the first rows gave its column. The owner can"
                  + " correct it, or add ?sample=all to the URL."),
          new Cause(
              "Error when sniffing|CSV Parser state",
              "Its rows have no common format. Check for mixed line ends and unbalanced quotes."),
          new Cause(
              "Maximum line size|maximum_object_size", "A single row or object is too large."),
          new Cause("Malformed JSON|Expected top-level JSON", "It is not valid JSON in UTF-8."),
          new Cause("expected records", "It is not a list of JSON objects with common keys."),
          new Cause("Conflicting lock|set lock", "Another program has it open for writing."),
          new Cause("Permission denied", "This user may not read it."),
          new Cause("No files found|No such file|does not exist", "It no longer exists."),
          new Cause("not a valid DuckDB|version number", "It is no database that DuckDB can open."),
          new Cause("parquet|thrift|magic bytes", "It is not valid Parquet, or is encrypted."),
          new Cause("gzip|zstd", "It is not compressed as its name says, or is cut short."),
          new Cause("Out of Memory", "It needs more memory than DuckDB may use."),
          new Cause("INTERRUPT|execution time", "Finding its columns took too long."));

  /** A fault in one or two sentences that quote neither data nor a path. */
  public FileFault(String cause) {
    super(cause);
  }

  /** The fault behind an error of DuckDB, which is not kept as its cause. */
  public static FileFault of(SQLException error) {
    if (error instanceof FileFault known) {
      return known;
    }
    String text = String.valueOf(error.getMessage());
    String words =
        CAUSES.stream()
            .filter(cause -> cause.sign().matcher(text).find())
            .map(Cause::words)
            .findFirst()
            .orElse("DuckDB cannot make sense of it.");
    Matcher line = LINE.matcher(text);
    return new FileFault(
        line.find() ? "Line " + line.group(line.group(1) != null ? 1 : 2) + ": " + words : words);
  }
}
