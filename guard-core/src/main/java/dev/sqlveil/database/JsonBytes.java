package dev.sqlveil.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * JSON that grows as UTF-8, the form in which it arrives from a driver and leaves for a client. It
 * knows its length in characters, which the policy caps, and its size on the wire.
 */
final class JsonBytes {
  /** The bytes that need an escape, or are part of a longer character. */
  private static final boolean[] SPECIAL = special();

  private byte[] bytes = new byte[512];
  private int size;
  private int bytesBeyondChars;
  private int escapable;
  private int keptSize;
  private int keptBytesBeyondChars;
  private int keptEscapable;

  private static boolean[] special() {
    boolean[] special = new boolean[256];
    for (int next = 0; next < special.length; next++) {
      special[next] = JsonText.needsEscape(next) || next >= 0x80;
    }
    return special;
  }

  /** Punctuation other than a quote. */
  void sign(char sign) {
    makeRoom(1);
    bytes[size++] = (byte) sign;
  }

  /** A number or a keyword. */
  void bare(byte[] ascii) {
    makeRoom(ascii.length);
    System.arraycopy(ascii, 0, bytes, size, ascii.length);
    size += ascii.length;
  }

  /** Text that is JSON already. */
  void raw(CharSequence json) {
    byte[] utf8 = json.toString().getBytes(UTF_8);
    for (byte next : utf8) {
      escapable += next == '"' || next == '\\' ? 1 : 0;
    }
    bytesBeyondChars += utf8.length - json.length();
    bare(utf8);
  }

  void string(byte[] utf8) {
    int beyondChars = 0;
    for (byte next : utf8) {
      if (SPECIAL[next & 0xFF]) {
        if (next >= 0) {
          raw(JsonText.appendString(new StringBuilder(), new String(utf8, UTF_8)));
          return;
        }
        // A continuation adds no character, and the lead of four bytes stands for two.
        beyondChars += (next & 0xC0) == 0x80 ? 1 : (next & 0xF8) == 0xF0 ? -1 : 0;
      }
    }
    makeRoom(utf8.length + 2);
    bytes[size] = '"';
    System.arraycopy(utf8, 0, bytes, size + 1, utf8.length);
    size += utf8.length + 2;
    bytes[size - 1] = '"';
    bytesBeyondChars += beyondChars;
    escapable += 2;
  }

  private void makeRoom(int more) {
    if (size + more > bytes.length) {
      grow(more);
    }
  }

  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
  }

  /** As {@link String#length} would count. */
  int chars() {
    return size - bytesBeyondChars;
  }

  /** The bytes of two copies, one of them inside a JSON string, as MCP carries a reply. */
  int wireBytes() {
    return 2 * size + escapable;
  }

  void keep() {
    keptSize = size;
    keptBytesBeyondChars = bytesBeyondChars;
    keptEscapable = escapable;
  }

  /** Takes back all that was written since {@link #keep}. */
  void undo() {
    size = keptSize;
    bytesBeyondChars = keptBytesBeyondChars;
    escapable = keptEscapable;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }
}
