package dev.sqlveil.examples;

import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import dev.sqlveil.redaction.Redactor;

/** Redacts all that Logback writes: message, context and stack trace. See {@code logback.xml}. */
public final class RedactingLayout extends PatternLayout {
  @Override
  public String doLayout(ILoggingEvent event) {
    return Redactor.defaults().redact(super.doLayout(event));
  }
}
