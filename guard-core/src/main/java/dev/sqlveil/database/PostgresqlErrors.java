package dev.sqlveil.database;

import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes PostgreSQL's errors apart. */
final class PostgresqlErrors {
  /** No permission, no such table, or an exception of PL/pgSQL. */
  private static final Pattern OWNERS_CODE = Pattern.compile("42501|42P01|P0...");

  private static final Pattern USER_MAPPING =
      Pattern.compile("(user mapping not found for (?:user )?)\"[^\"]*\"");

  private PostgresqlErrors() {}

  /** Whether the server turned the statement down, and the connection can go on. */
  static boolean isOfStatement(SQLException error) {
    return part(error, "getServerErrorMessage") != null
        && !String.valueOf(error.getSQLState()).startsWith("57")
        && describe(error, null).kind() != Fault.Kind.CONNECTION;
  }

  static Fault describe(SQLException error, @Nullable DriverApi driver) {
    String state = String.valueOf(error.getSQLState());
    String text = String.valueOf(error.getMessage());
    Object fromServer = part(error, "getServerErrorMessage");
    if (fromServer == null && (state.equals("53200") || text.contains("maxResultBuffer"))) {
      return Fault.of(Fault.Kind.TOO_LARGE);
    }
    // A pooler reports its faults as 08P01.
    if (state.startsWith("08") || state.startsWith("57P0")) {
      return Fault.of(Fault.Kind.CONNECTION);
    }
    String codes = "SQLSTATE " + state;
    if (fromServer == null) {
      return new Fault(Fault.Kind.QUERY, codes, text, "", -1);
    }
    Object detail = part(fromServer, "getDetail");
    // The simple protocol counts positions in a text with settings and parameters pasted in.
    boolean located =
        driver != null
            && !"SIMPLE".equals(String.valueOf(part(driver.target(), "getPreferQueryMode")));
    int position = part(fromServer, "getPosition") instanceof Integer given ? given : 0;
    return new Fault(
        // An error that points into the statement is about the caller's own words.
        position == 0 && OWNERS_CODE.matcher(state).matches()
            ? Fault.Kind.OWNERS_CODE
            : Fault.Kind.QUERY,
        codes,
        USER_MAPPING
            .matcher(part(fromServer, "getMessage") + (detail == null ? "" : ". " + detail))
            .replaceAll("$1<redacted>"),
        Objects.toString(part(fromServer, "getHint"), ""),
        located ? position - 1 : -1);
  }

  private static @Nullable Object part(Object whole, String getter) {
    try {
      return new DriverApi(whole).call(getter);
    } catch (SQLException e) {
      return null;
    }
  }
}
