/**
 * Lets an untrusted caller query a database under a {@link dev.sqlveil.guard.Policy}. {@link
 * dev.sqlveil.guard.SqlGuard} judges SQL, and {@link dev.sqlveil.database.GuardedDatabase} runs
 * what passes.
 */
module dev.sqlveil.guard {
  requires transitive dev.sqlveil.redaction;
  requires transitive dev.sqlveil.schema;
  requires com.fasterxml.jackson.databind;
  requires org.snakeyaml.engine;

  exports dev.sqlveil.database;
  exports dev.sqlveil.database.audit;
  exports dev.sqlveil.guard;
}
