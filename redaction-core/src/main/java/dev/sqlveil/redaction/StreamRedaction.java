package dev.sqlveil.redaction;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;

/** Feeds a stream to the scanner in windows that overlap by as much as the scanner looks around. */
final class StreamRedaction {
  static final int WINDOW = 8 * TextScanner.LOOKAHEAD;

  private StreamRedaction() {}

  static long copy(Reader in, Writer out, TextScanner scanner) throws IOException {
    char[] window = new char[WINDOW];
    StringBuilder redacted = new StringBuilder();
    int length = 0;
    boolean ended = false;
    while (!ended) {
      int read = in.read(window, length, WINDOW - length);
      ended = read < 0;
      int before = length;
      length += Math.max(0, read);

      int scanTo = length;
      while (!ended && scanTo > before && window[scanTo - 1] != '\n') {
        scanTo--;
      }
      int writeTo = scanTo;
      if (!ended && scanTo == before) {
        if (length < WINDOW) {
          continue;
        }
        scanTo = length - TextScanner.LOOKAHEAD;
        writeTo = scanTo - TextScanner.LOOKBEHIND;
      }

      String text = new String(window, 0, length);
      scanner.scan(text, scanTo);
      redacted.setLength(0);
      scanner.spans().write(text, writeTo, redacted);
      out.append(redacted).flush();

      int dropped = Math.max(0, scanTo - TextScanner.LOOKBEHIND);
      length -= dropped;
      System.arraycopy(window, dropped, window, 0, length);
      scanner.shift(dropped);
    }
    return scanner.spans().count();
  }
}
