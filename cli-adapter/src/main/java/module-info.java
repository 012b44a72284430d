/** The {@code sqlveil} command line. It has no API. */
@SuppressWarnings("requires-automatic")
module dev.sqlveil.cli {
  requires dev.sqlveil.mcp;
  requires com.fasterxml.jackson.databind;
  requires com.zaxxer.hikari;
  requires duckdb.jdbc;
  requires info.picocli;
  requires org.eclipse.jetty.ee11.servlet;
  requires org.mariadb.jdbc;
  requires org.postgresql.jdbc;
  requires org.snakeyaml.engine;
  requires org.xerial.sqlitejdbc;

  opens dev.sqlveil.cli to
      info.picocli;
}
