package dev.proofload.importers.results;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JMeter saves a reply's control characters as references that XML forbids. Each becomes a tab. */
final class XmlControlFilter extends PushbackInputStream {
  private static final Pattern REFERENCE = Pattern.compile("&#(?:x(\\p{XDigit}{1,6})|(\\d{1,7}));");
  private static final int MAX_REFERENCE_LENGTH = "&#x10ffff;".length();

  private long replaced;

  XmlControlFilter(InputStream in) {
    super(in, MAX_REFERENCE_LENGTH);
  }

  long replaced() {
    return replaced;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read = super.read(bytes, offset, length);
    int end = offset + read;
    for (int at = offset; at < end; at++) {
      if (bytes[at] != '&') {
        continue;
      }
      if (at > offset && at + MAX_REFERENCE_LENGTH > end) {
        // It may go on in the next read, and must be seen whole.
        unread(bytes, at, end - at);
        return at - offset;
      } else if (at + 1 < end && bytes[at + 1] == '#') {
        replaceWithTab(bytes, at, Math.min(MAX_REFERENCE_LENGTH, end - at));
      }
    }
    return read;
  }

  private void replaceWithTab(byte[] bytes, int at, int length) {
    Matcher reference = REFERENCE.matcher(new String(bytes, at, length, ISO_8859_1));
    if (!reference.lookingAt()) {
      return;
    }
    int digits = reference.group(1) != null ? 1 : 2;
    if (!isAllowed(Integer.parseInt(reference.group(digits), digits == 1 ? 16 : 10))) {
      int last = at + reference.end(digits) - 1;
      Arrays.fill(bytes, at + reference.start(digits), last, (byte) '0');
      bytes[last] = '9';
      replaced++;
    }
  }

  /** The production Char of XML 1.0. */
  private static boolean isAllowed(int c) {
    return c == '\t'
        || c == '\n'
        || c == '\r'
        || (c >= 0x20 && c <= 0xd7ff)
        || (c >= 0xe000 && c <= 0xfffd)
        || (c >= 0x10000 && c <= 0x10ffff);
  }
}
