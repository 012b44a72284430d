package dev.sqlveil.database;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;

/** Takes the errors of MySQL and MariaDB apart, from either driver. */
final class MysqlErrors {
  private static final int CONNECTION_KILLED = 1927;

  /** No permission on a table or column, no such table, a broken view, and SIGNAL. */
  private static final Set<Integer> OWNERS_CODE = Set.of(1142, 1143, 1146, 1356, 1644);

  private static final Pattern CONNECTION_NUMBER = Pattern.compile("^\\(conn=\\d+\\) ");
  private static final Pattern ACCOUNT = Pattern.compile("['`][^'`]*['`]@['`][^'`]*['`]");

  private MysqlErrors() {}

  static Fault describe(SQLException error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause.getClass().getSimpleName().matches("MaxAllowedPacket.*|PacketTooBig.*")
          || (cause instanceof IOException
              && String.valueOf(cause.getMessage()).contains("maxAllowedPacket"))) {
        return Fault.of(Fault.Kind.TOO_LARGE);
      }
    }
    String state = String.valueOf(error.getSQLState());
    if (state.startsWith("08") || error.getErrorCode() == CONNECTION_KILLED) {
      return Fault.of(Fault.Kind.CONNECTION);
    }
    String text = CONNECTION_NUMBER.matcher(String.valueOf(error.getMessage())).replaceFirst("");
    return new Fault(
        OWNERS_CODE.contains(error.getErrorCode()) ? Fault.Kind.OWNERS_CODE : Fault.Kind.QUERY,
        "error " + error.getErrorCode() + ", SQLSTATE " + state,
        ACCOUNT.matcher(text).replaceAll("<redacted>"),
        "",
        -1);
  }
}
