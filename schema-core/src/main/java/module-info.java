/**
 * An immutable catalog of a database. {@link dev.sqlveil.schema.Catalogs} reads one from a
 * connection, and {@link dev.sqlveil.schema.snapshot.Snapshots} from a file.
 */
@SuppressWarnings({"module", "requires-automatic"})
module dev.sqlveil.schema {
  requires transitive java.sql;
  requires transitive org.jspecify;
  requires com.fasterxml.jackson.databind;
  requires org.apache.opennlp.tools;

  exports dev.sqlveil.schema;
  exports dev.sqlveil.schema.snapshot;
  exports dev.sqlveil.schema.search to
      dev.sqlveil.guard;
}
