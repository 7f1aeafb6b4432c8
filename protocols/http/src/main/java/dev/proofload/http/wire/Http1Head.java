package dev.proofload.http.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.ResponseHead;
import io.netty.handler.codec.DecoderException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A reply's status line and headers. Those that frame the reply are read at once, others never. */
final class Http1Head implements ResponseHead {
  private static final String START = "HTTP/1.";
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;

  final int status;
  long length = -1;
  boolean transferEncoded;
  boolean chunked;
  private boolean compressed;
  private boolean setsCookies;
  private boolean connectionClose;
  private boolean connectionKeepAlive;
  private final byte[] bytes;
  private final int size;

  /** Refuses another protocol at once, which may never send a blank line. */
  static void checkStart(byte[] bytes, int size) {
    for (int i = 0; i < Math.min(size, START.length()); i++) {
      if (bytes[i] != START.charAt(i)) {
        throw new DecoderException("it does not speak HTTP/1.1; check the URL's scheme and port");
      }
    }
  }

  /** The index after the blank line that ends a head, or -1. */
  static int findEnd(byte[] bytes, int from, int to) {
    for (int i = lineFeed(bytes, Math.max(from, 2), to); i < to; i = lineFeed(bytes, i + 1, to)) {
      if (bytes[i - 1] == '\n' || (bytes[i - 1] == '\r' && bytes[i - 2] == '\n')) {
        return i + 1;
      }
    }
    return -1;
  }

  /** The index of the next line feed, or at least {@code to}. It looks at eight bytes at a time. */
  private static int lineFeed(byte[] bytes, int from, int to) {
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at) ^ (EACH_BYTE * '\n');
      long zeros = (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
      if (zeros != 0) {
        return at + Long.numberOfTrailingZeros(zeros) / Byte.SIZE;
      }
    }
    while (at < to && bytes[at] != '\n') {
      at++;
    }
    return at;
  }

  Http1Head(byte[] bytes, int size) {
    this.bytes = bytes;
    this.size = size;
    boolean shaped = size > 13 && bytes[8] == ' ' && bytes[12] <= ' ';
    status = shaped ? (int) number(9, 12) : -1;
    if (status < 100) {
      throw new DecoderException("its status line has no status");
    }
    for (int line = lineEnd(0) + 1, end; line < size; line = end + 1) {
      end = lineEnd(line);
      switch (bytes[line] | 0x20) {
        case 'c', 't', 's' -> parseHeader(line, end);
        default -> {}
      }
    }
  }

  private void parseHeader(int line, int end) {
    if (startsWith(line, end, "content-length:")) {
      long declared = number(line + 15, end);
      if (declared < 0 || (length >= 0 && declared != length)) {
        throw new DecoderException("its Content-Length is not one number");
      }
      length = declared;
    } else if (startsWith(line, end, "connection:")) {
      connectionClose |= contains(line + 11, end, "close");
      connectionKeepAlive |= isHttp10() && contains(line + 11, end, "keep-alive");
    } else if (startsWith(line, end, "transfer-encoding:")) {
      transferEncoded |= !contains(line + 18, end, "identity");
      chunked |= contains(line + 18, end, "chunked");
    } else if (startsWith(line, end, "set-cookie:")) {
      setsCookies = true;
    } else if (startsWith(line, end, "content-encoding:")) {
      compressed = true;
    }
  }

  @Override
  public int status() {
    return status;
  }

  @Override
  public long contentLength() {
    return transferEncoded ? -1 : length;
  }

  @Override
  public boolean compressed() {
    return compressed;
  }

  @Override
  public List<String> cookies() {
    return setsCookies ? read("set-cookie:").all("Set-Cookie") : List.of();
  }

  @Override
  public String protocol() {
    return isHttp10() ? "HTTP/1.0" : "HTTP/1.1";
  }

  boolean keepAlive() {
    return status != 101 && !connectionClose && (!isHttp10() || connectionKeepAlive);
  }

  @Override
  public HeaderFields fields() {
    return read("");
  }

  /** The headers whose lines begin with this, in any letter case. */
  private HeaderFields read(String lowerCase) {
    List<String> pairs = new ArrayList<>();
    boolean wanted = false;
    for (int line = lineEnd(0) + 1, end; line < size; line = end + 1) {
      end = lineEnd(line);
      if (bytes[line] == ' ' || bytes[line] == '\t') {
        if (wanted) {
          pairs.add(pairs.removeLast() + " " + text(line, end)); // An old-style folded line.
        }
        continue;
      }
      int colon = startsWith(line, end, lowerCase) ? line : end;
      while (colon < end && bytes[colon] != ':') {
        colon++;
      }
      wanted = colon < end;
      if (wanted) {
        pairs.add(text(line, colon));
        pairs.add(text(colon + 1, end));
      }
    }
    return HeaderFields.of(pairs);
  }

  private boolean isHttp10() {
    return bytes[7] == '0';
  }

  private String text(int from, int to) {
    // A stray carriage return must not go back to the server in a cookie.
    return new String(bytes, from, to - from, ISO_8859_1).trim().replace('\r', ' ');
  }

  private int lineEnd(int from) {
    return lineFeed(bytes, from, size);
  }

  private boolean startsWith(int from, int to, String lowerCase) {
    if (to - from < lowerCase.length()) {
      return false;
    }
    for (int i = 0; i < lowerCase.length(); i++) {
      if ((bytes[from + i] | 0x20) != lowerCase.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private boolean contains(int from, int to, String word) {
    for (int at = from; at + word.length() <= to; at++) {
      if (startsWith(at, to, word)) {
        return true;
      }
    }
    return false;
  }

  /** A whole number between blanks, or -1. */
  private long number(int from, int to) {
    int first = from;
    int end = to;
    while (first < end && (bytes[first] & 0xff) <= ' ') {
      first++;
    }
    while (first < end && (bytes[end - 1] & 0xff) <= ' ') {
      end--;
    }
    long number = 0;
    for (int at = first; at < end; at++) {
      if (bytes[at] < '0' || bytes[at] > '9') {
        return -1;
      }
      number = number * 10 + bytes[at] - '0';
    }
    return first == end || end - first > 18 ? -1 : number;
  }
}
