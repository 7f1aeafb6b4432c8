package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request as it goes out. It is encoded once, however often it is sent. */
public final class Message {
  private static final int MOST_INLINE = 16 * 1024;
  private static final Set<String> IDEMPOTENT =
      Set.of("GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE");
  private static final Set<String> HARMLESS =
      Set.of(
          "accept",
          "accept-encoding",
          "accept-language",
          "cache-control",
          "connection",
          "content-encoding",
          "content-type",
          "range",
          "sec-websocket-key",
          "sec-websocket-protocol",
          "sec-websocket-version",
          "upgrade",
          "user-agent");

  private final String method;
  private final Url url;
  private final Fields fields;
  private final Body body;
  private final long length;
  private byte @Nullable [] http1;
  private boolean http1Absolute;

  public Message(String method, Url url, Fields fields, Body body) {
    this.method = method;
    this.url = url;
    // A stale length, as in a recording, would leave the connection out of step.
    this.fields = fields.without("Content-Length").without("Transfer-Encoding");
    this.body = body;
    this.length = body.length();
  }

  /** Whether a header is known to hold no credential. Any name could be an API key's. */
  public static boolean harmless(String header) {
    return HARMLESS.contains(header.toLowerCase(Locale.ROOT));
  }

  public String method() {
    return method;
  }

  public Url url() {
    return url;
  }

  public Fields fields() {
    return fields;
  }

  public Body body() {
    return body;
  }

  public Message with(Fields fields) {
    return new Message(method, url, fields, body);
  }

  public boolean idempotent() {
    return IDEMPOTENT.contains(method);
  }

  public boolean declaresLength() {
    return length > 0 || method.equals("POST") || method.equals("PUT") || method.equals("PATCH");
  }

  /** Whether {@link #http1} includes the body. */
  public boolean inline() {
    return length <= MOST_INLINE;
  }

  /** The request that a redirect asks for. */
  public Message redirected(int status, Url to) {
    Fields kept = to.origin().equals(url.origin()) ? fields : fields.only(Message::harmless);
    return status >= 307 || method.equals("HEAD")
        ? new Message(method, to, kept, body)
        : new Message(
            "GET", to, kept.without("Content-Type").without("Content-Encoding"), Body.NONE);
  }

  /**
   * The bytes of HTTP/1.1. Only the loop calls this.
   *
   * @param absolute whether to name the whole URL, as a proxy needs
   */
  public byte[] http1(boolean absolute) {
    if (http1 == null || http1Absolute != absolute) {
      byte[] head = head(absolute).getBytes(ISO_8859_1);
      http1Absolute = absolute;
      http1 =
          length > 0 && inline()
              ? body.copyTo(Arrays.copyOf(head, head.length + (int) length), head.length)
              : head;
    }
    return http1;
  }

  public String head(boolean absolute) {
    StringBuilder head = new StringBuilder(192).append(method).append(' ');
    head.append(absolute ? url.toString() : url.target()).append(" HTTP/1.1\r\n");
    if (fields.first("Host") == null) {
      head.append("Host: ").append(url.origin().authority()).append("\r\n");
    }
    fields.forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    if (declaresLength()) {
      head.append("Content-Length: ").append(length).append("\r\n");
    }
    return head.append("\r\n").toString();
  }
}
