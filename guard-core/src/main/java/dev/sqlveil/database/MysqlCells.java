package dev.sqlveil.database;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Gets the server's own spelling of a value back from drivers that reinterpret it. */
final class MysqlCells {
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static final int MAX_FRACTION_DIGITS = 6;

  private MysqlCells() {}

  static Cell.Reader reader(
      String type, ResultSetMetaData columns, int index, int maxChars, boolean connectorJ)
      throws SQLException {
    Cell.Reader hex = row -> Cell.bytes("0x", row.getBytes(index), "", maxChars);
    Cell.Reader text = row -> Cell.text(row.getString(index));
    int scale = columns.getScale(index);
    return switch (type.replace(" UNSIGNED", "")) {
      case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT", "DECIMAL" ->
          row -> Cell.exactNumber(row.getString(index));
      case "FLOAT", "DOUBLE" -> row -> Cell.floatingPoint(row.getString(index));
      // Connector/J makes a date of it.
      case "YEAR" -> row -> Cell.exactNumber(before('-', row.getString(index)));
      case "DATE" -> row -> Cell.formatted(row.getString(index));
      case "TIME" -> row -> Cell.formatted(withScale(row.getString(index), scale));
      case "DATETIME", "TIMESTAMP" -> {
        Calendar utc = prolepticUtc();
        yield connectorJ
            ? row -> Cell.formatted(withScale(row.getString(index), scale))
            : row -> Cell.formatted(withScale(dateTime(row, index, utc), scale));
      }
      // Connector/J calls TINYINT(1) a BIT too.
      case "BIT" ->
          connectorJ && columns.getPrecision(index) == 1
              ? row ->
                  Cell.exactNumber(row.getObject(index) == null ? null : "" + row.getLong(index))
              : hex;
      case "JSON" -> text;
      default ->
          switch (columns.getColumnType(index)) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> hex;
            default -> text;
          };
    };
  }

  /**
   * MariaDB's driver passes the text through the JVM's zone, which moves a time that daylight
   * saving skips there. Only a date with zero parts, which no calendar holds, comes untouched.
   */
  private static @Nullable String dateTime(ResultSet row, int index, Calendar utc)
      throws SQLException {
    String text = row.getString(index);
    if (text == null || !isCalendarDate(text)) {
      return text;
    }
    long second = Math.floorDiv(row.getTimestamp(index, utc).getTime(), 1000);
    LocalDateTime exact = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
    boolean moved =
        exact.getYear() != year(text)
            || exact.getMonthValue() != twoDigits(text, 5)
            || exact.getDayOfMonth() != twoDigits(text, 8)
            || exact.getHour() != twoDigits(text, 11)
            || exact.getMinute() != twoDigits(text, 14)
            || exact.getSecond() != twoDigits(text, 17);
    return moved ? SECONDS.format(exact) + text.substring(19) : text;
  }

  private static int year(String text) {
    return twoDigits(text, 0) * 100 + twoDigits(text, 2);
  }

  private static int twoDigits(String text, int at) {
    return (text.charAt(at) - '0') * 10 + text.charAt(at + 1) - '0';
  }

  private static boolean isCalendarDate(String dateTime) {
    try {
      return LocalDate.of(year(dateTime), twoDigits(dateTime, 5), twoDigits(dateTime, 8)).getYear()
          > 0;
    } catch (DateTimeException e) {
      return false;
    }
  }

  @SuppressWarnings("JavaUtilDate")
  private static Calendar prolepticUtc() {
    var calendar = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);
    calendar.setGregorianChange(new Date(Long.MIN_VALUE));
    return calendar;
  }

  /** The server shows as many digits of a second as the type has; the drivers show none or six. */
  private static @Nullable String withScale(@Nullable String time, int scale) {
    if (time == null || scale > MAX_FRACTION_DIGITS) {
      return time;
    }
    int dot = time.indexOf('.');
    if (dot < 0 && scale == 0) {
      return time;
    }
    String whole = dot < 0 ? time : time.substring(0, dot);
    String fraction = dot < 0 ? "" : time.substring(dot + 1);
    // Connector/J reports no scale.
    if (scale == 0) {
      return fraction.replace("0", "").isEmpty() ? whole : time;
    }
    return whole + "." + (fraction + "000000").substring(0, scale);
  }

  private static @Nullable String before(char end, @Nullable String text) {
    return text == null || text.indexOf(end) < 0 ? text : text.substring(0, text.indexOf(end));
  }
}
