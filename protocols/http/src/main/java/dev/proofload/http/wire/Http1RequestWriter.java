package dev.proofload.http.wire;

import dev.proofload.http.message.HeaderFields;
import dev.proofload.http.message.Url;
import dev.proofload.http.message.WireRequest;
import java.util.Arrays;

/** Encodes requests as HTTP/1.1 without allocating objects. Each loop has one writer. */
final class Http1RequestWriter {
  private static final int MAX_INLINE_BODY_BYTES = 16 * 1024;

  private byte[] bytes = new byte[1024];
  private int size;

  /** Whether {@link #write} includes the body. */
  static boolean inlinesBody(WireRequest message) {
    return message.bodyLength() <= MAX_INLINE_BODY_BYTES;
  }

  /** Begins with what {@link #write} wrote last. */
  byte[] bytes() {
    return bytes;
  }

  /** Returns the length. With {@code absolute}, it names the whole URL, as a proxy needs. */
  int write(WireRequest message, boolean absolute) {
    Url url = message.url();
    HeaderFields fields = message.fields();
    size = 0;
    put(message.method());
    put(' ');
    put(absolute ? url.toString() : url.target());
    put(" HTTP/1.1");
    endLine();
    if (fields.first("Host") == null) {
      field("Host", url.origin().authority());
    }
    for (int i = 0; i < fields.size(); i++) {
      field(fields.name(i), fields.value(i));
    }
    if (message.declaresLength()) {
      field("Content-Length", Long.toString(message.bodyLength()));
    }
    endLine();
    if (message.bodyLength() > 0 && inlinesBody(message)) {
      int at = reserve((int) message.bodyLength());
      message.body().copyTo(bytes, at);
    }
    return size;
  }

  private void field(String name, String value) {
    put(name);
    put(':');
    put(' ');
    put(value);
    endLine();
  }

  private void endLine() {
    put('\r');
    put('\n');
  }

  @SuppressWarnings("deprecation") // It keeps each char's low byte, and these chars are bytes.
  private void put(String text) {
    int at = reserve(text.length());
    text.getBytes(0, text.length(), bytes, at);
  }

  private void put(char ascii) {
    int at = reserve(1);
    bytes[at] = (byte) ascii;
  }

  /** Makes room for more bytes, and returns where they go. */
  private int reserve(int length) {
    int at = size;
    size += length;
    if (size > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * size);
    }
    return at;
  }
}
