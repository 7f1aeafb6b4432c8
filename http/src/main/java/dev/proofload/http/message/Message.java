package dev.proofload.http.message;

import java.util.Locale;
import java.util.Set;

/** A request as it goes out. */
public final class Message {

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

  public boolean declaresLength() {
    return length > 0 || method.equals("POST") || method.equals("PUT") || method.equals("PATCH");
  }

  /** The length of its body. */
  public long length() {
    return length;
  }

  /** The request that a redirect asks for. */
  public Message redirected(int status, Url to) {
    Fields kept = to.origin().equals(url.origin()) ? fields : fields.only(Message::harmless);
    return status >= 307 || method.equals("HEAD")
        ? new Message(method, to, kept, body)
        : new Message(
            "GET", to, kept.without("Content-Type").without("Content-Encoding"), Body.NONE);
  }
}
