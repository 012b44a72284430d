/**
 * Hides secrets and personal data in text, JSON and logs, and classifies columns by name. Start at
 * {@link dev.sqlveil.redaction.Redactor}.
 */
@SuppressWarnings("requires-automatic")
module dev.sqlveil.redaction {
  requires transitive org.jspecify;
  requires com.fasterxml.jackson.databind;
  requires re2j;

  exports dev.sqlveil.redaction;
}
