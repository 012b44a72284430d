/**
 * Keeps secrets and personal data out of text ({@link dev.sqlveil.redaction.Redactor}) and tells
 * which columns hold them ({@link dev.sqlveil.redaction.ColumnClassifier}).
 */
@NullMarked
package dev.sqlveil.redaction;

import org.jspecify.annotations.NullMarked;
