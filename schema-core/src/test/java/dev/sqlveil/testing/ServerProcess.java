package dev.sqlveil.testing;

import java.io.IOException;
import java.sql.SQLException;

/** A server's program. Its data and port outlive {@link #stop()}. */
interface ServerProcess {
  /** Stands for a server that somebody else runs, and for SQLite. */
  ServerProcess NONE =
      new ServerProcess() {
        @Override
        public void start() {}

        @Override
        public void stop() {}
      };

  /** May return before the server takes connections. */
  void start() throws IOException, SQLException, InterruptedException;

  void stop() throws IOException, SQLException, InterruptedException;

  /** Frees what a stopped server holds outside its folder. */
  default void discard() {}
}
