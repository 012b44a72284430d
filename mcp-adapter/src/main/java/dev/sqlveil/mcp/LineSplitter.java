package dev.sqlveil.mcp;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Presents a stream one line at a time: reads reach "end of input" at each line feed until {@link
 * #nextLine} is called. A line of any length can so be read, or skipped, in constant memory.
 */
final class LineSplitter extends InputStream {
  private final InputStream source;
  private final byte[] buffer = new byte[16 * 1024];
  private int position;
  private int end;
  private boolean insideLine;

  LineSplitter(InputStream source) {
    this.source = source;
  }

  /** Skips what is left of this line and waits for the next; false at the end of the source. */
  boolean nextLine() throws IOException {
    while (insideLine) {
      skip(Long.MAX_VALUE);
    }
    insideLine = fill();
    return insideLine;
  }

  /** Whether more of the source has arrived than was asked for. */
  boolean hasReadAhead() {
    return position < end;
  }

  /** Spares a line that has arrived whole the buffers of the general way. */
  @Override
  public byte[] readNBytes(int most) throws IOException {
    int start = position;
    for (int at = start; insideLine && at < end && at - start < most; at++) {
      if (buffer[at] == '\n') {
        position = at + 1;
        insideLine = false;
        return Arrays.copyOfRange(buffer, start, at);
      }
    }
    return super.readNBytes(most);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    insideLine = insideLine && fill();
    if (!insideLine) {
      return -1;
    }
    int start = position;
    int limit = start + Math.min(length, end - start);
    while (position < limit && buffer[position] != '\n') {
      position++;
    }
    int count = position - start;
    System.arraycopy(buffer, start, target, offset, count);
    if (position < limit) {
      position++;
      insideLine = false;
    }
    return count == 0 ? -1 : count;
  }

  private boolean fill() throws IOException {
    if (position == end) {
      position = 0;
      end = Math.max(0, source.read(buffer));
    }
    return position < end;
  }
}
