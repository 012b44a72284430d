package dev.sqlveil.cli.files;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.schema.FileFault;
import dev.sqlveil.schema.LocalFiles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;

/**
 * A folder of data files, one such file, or a DuckDB database. Each connection sees the files as
 * they are when it is made, and offers {@link LocalFiles}. Thread-safe.
 */
public abstract sealed class FileDatabase implements AutoCloseable
    permits FolderDatabase, StoredDatabase {
  FileDatabase() {}

  /** Opens nothing, and does not yet load DuckDB. */
  public static FileDatabase at(Path place, FileOptions options, Policy policy) {
    return isDatabase(place)
        ? new StoredDatabase(place, options)
        : new FolderDatabase(place, options, policy);
  }

  /** Whether there is a folder, or a file with a known extension. */
  public static boolean isAt(Path place) {
    return Files.isDirectory(place)
        || (Files.isRegularFile(place) && (isDatabase(place) || DataFile.isNamedLikeOne(place)));
  }

  private static boolean isDatabase(Path place) {
    return place.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.(duckdb|ddb|db)")
        && !Files.isDirectory(place);
  }

  /**
   * A connection for one call.
   *
   * @throws FileFault whose message a caller may see
   */
  public final synchronized Connection connect() throws FileFault {
    try {
      return open();
    } catch (SQLException e) {
      throw FileFault.of(e);
    } catch (LinkageError e) {
      throw new FileFault(
          "DuckDB's native library did not load. It needs glibc on Linux, and a temporary folder"
              + " that may hold programs.");
    }
  }

  abstract Connection open() throws SQLException;

  /** Connections that are in use stay valid. */
  @Override
  public abstract void close();

  static Connection offering(LocalFiles files, Connection connection) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (arguments != null && arguments[0] == LocalFiles.class) {
            return method.getName().equals("unwrap") ? files : true;
          }
          try {
            return method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            FileDatabase.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }
}
