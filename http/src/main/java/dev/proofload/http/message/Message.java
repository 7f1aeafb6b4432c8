package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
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

  /** The start of its body, read in the charset of its type. */
  public String text(int most) {
    Charset named = MediaType.of(fields).charset();
    return new String(body.start(most), named == null ? UTF_8 : named);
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

  /** Whether a browser follows a redirect with a GET that has no body, whatever it sent. */
  public static boolean becomesGet(String method, int status) {
    return status == 303 ? !method.equals("HEAD") : status < 303 && method.equals("POST");
  }

  /** The request that a redirect asks for. */
  public Message redirected(int status, Url to) {
    Fields kept = to.origin().equals(url.origin()) ? fields : fields.only(Message::harmless);
    return becomesGet(method, status)
        ? new Message("GET", to, kept.only(name -> !describesBody(name)), Body.NONE)
        : new Message(method, to, kept, body);
  }

  /**
   * Where a Location header leads. A server builds it from the Host header, so a link to the site
   * that this request names stays at this request's address.
   */
  public Url resolve(String location) {
    Url to = url.resolve(Percent.location(location));
    Origin there = to.origin();
    String named = fields.first("Host");
    boolean sameSite =
        named != null
            && there.tls() == url.origin().tls()
            && (named.equalsIgnoreCase(there.authority())
                || named.equalsIgnoreCase(there.address())
                || (there.port() == url.origin().port()
                    && there.host().equals(Site.of(url, fields).host())));
    return sameSite ? new Url(url.origin(), to.login(), to.path(), to.query()) : to;
  }

  private static boolean describesBody(String header) {
    return header.regionMatches(true, 0, "Content-", 0, "Content-".length());
  }
}
