import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The least that a Java server could do: it runs a query through pgjdbc, and sends the rows twice,
 * as structured content and as text. It checks, masks and audits nothing, and escapes no cell.
 */
public final class DriverAlone {
  private static final String SQL_FIELD = "\"sql\": \"";

  private final byte[] reply = new byte[1 << 20];
  private int size;

  /** Takes a JDBC URL. */
  public static void main(String[] arguments) throws Exception {
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var out = new FileOutputStream(FileDescriptor.out);
    var server = new DriverAlone();
    try (Connection connection = DriverManager.getConnection(arguments[0])) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        int field = line.indexOf(SQL_FIELD);
        if (field >= 0) {
          int start = field + SQL_FIELD.length();
          server.answer(connection, line.substring(start, line.indexOf('"', start)));
          out.write(server.reply, 0, server.size);
        } else if (line.contains("\"id\"")) {
          out.write("{\"result\":{}}\n".getBytes(UTF_8));
        }
      }
    }
  }

  private void answer(Connection connection, String sql) throws SQLException {
    size = 0;
    append("{\"result\":{\"structuredContent\":[".getBytes(UTF_8));
    int start = size;
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet rows = statement.executeQuery()) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        reply[size++] = '[';
        for (int index = 1; index <= width; index++) {
          byte[] cell = rows.getBytes(index);
          reply[size++] = '"';
          append(cell == null ? new byte[0] : cell);
          reply[size++] = '"';
          reply[size++] = (byte) (index < width ? ',' : ']');
        }
        reply[size++] = ',';
      }
    }
    int end = --size;
    append("],\"text\":\"".getBytes(UTF_8));
    appendEscaped(start, end);
    append("\"}}\n".getBytes(UTF_8));
  }

  private void append(byte[] bytes) {
    System.arraycopy(bytes, 0, reply, size, bytes.length);
    size += bytes.length;
  }

  private void appendEscaped(int start, int end) {
    byte[] bytes = reply;
    int at = size;
    for (int i = start; i < end; i++) {
      if (bytes[i] == '"') {
        bytes[at++] = '\\';
      }
      bytes[at++] = bytes[i];
    }
    size = at;
  }
}
