package dev.proofload.importers.results;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/** JMeter saves a reply's control characters as references that XML forbids. Each becomes a tab. */
final class WithoutControls extends PushbackInputStream {
  private static final int LONGEST = "&#x1f;".length();

  WithoutControls(InputStream in) {
    super(in, LONGEST);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read = super.read(bytes, offset, length);
    int end = offset + read;
    for (int at = offset; at < end; at++) {
      if (bytes[at] != '&') {
        continue;
      }
      if (at > offset && at + LONGEST > end) {
        // It may go on in the next read, and must be seen whole.
        unread(bytes, at, end - at);
        return at - offset;
      } else if (at + 4 < end && bytes[at + 1] == '#' && bytes[at + 2] == 'x') {
        mend(bytes, at + 3, end);
      }
    }
    return read;
  }

  private static void mend(byte[] bytes, int digits, int end) {
    if (bytes[digits + 1] == ';' && "aAdD".indexOf(bytes[digits]) < 0) {
      bytes[digits] = '9';
    } else if (digits + 2 < end && bytes[digits] == '1' && bytes[digits + 2] == ';') {
      bytes[digits] = '0';
      bytes[digits + 1] = '9';
    }
  }
}
