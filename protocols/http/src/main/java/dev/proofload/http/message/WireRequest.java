package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Set;

/** A request as it goes out. */
public final class WireRequest {

  private static final Set<String> NON_SECRET_HEADERS =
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
  private final HeaderFields fields;
  private final RequestBody body;
  private final long bodyLength;

  public WireRequest(String method, Url url, HeaderFields fields, RequestBody body) {
    this.method = method;
    this.url = url;
    // A stale length, as in a recording, would break the framing of later requests.
    this.fields = fields.without("Content-Length").without("Transfer-Encoding");
    this.body = body;
    this.bodyLength = body.length();
  }

  /** Whether a header is known to hold no credential. Any name could be an API key's. */
  public static boolean isNonSecretHeader(String header) {
    return NON_SECRET_HEADERS.contains(header.toLowerCase(Locale.ROOT));
  }

  public String method() {
    return method;
  }

  public Url url() {
    return url;
  }

  public HeaderFields fields() {
    return fields;
  }

  public RequestBody body() {
    return body;
  }

  /** The start of its body, read in the charset of its type. */
  public String text(int most) {
    Charset named = MediaType.of(fields).charset();
    return new String(body.firstBytes(most), named == null ? UTF_8 : named);
  }

  public WireRequest with(HeaderFields fields) {
    return new WireRequest(method, url, fields, body);
  }

  public boolean declaresLength() {
    return bodyLength > 0
        || method.equals("POST")
        || method.equals("PUT")
        || method.equals("PATCH");
  }

  /** The length of its body. */
  public long bodyLength() {
    return bodyLength;
  }

  /** Whether a browser follows a redirect with a GET that has no body, whatever it sent. */
  public static boolean becomesGet(String method, int status) {
    return status == 303 ? !method.equals("HEAD") : status < 303 && method.equals("POST");
  }

  /** The request that a redirect asks for. */
  public WireRequest redirected(int status, Url to) {
    HeaderFields kept =
        to.origin().equals(url.origin()) ? fields : fields.filter(WireRequest::isNonSecretHeader);
    return becomesGet(method, status)
        ? new WireRequest("GET", to, kept.filter(name -> !describesBody(name)), RequestBody.NONE)
        : new WireRequest(method, to, kept, body);
  }

  /**
   * Where a Location header leads. A server builds it from the Host header, so a link to the site
   * that this request names stays at this request's address.
   */
  public Url resolve(String location) {
    Url to = url.resolve(PercentEncoding.location(location));
    Origin there = to.origin();
    String named = fields.first("Host");
    boolean sameSite =
        named != null
            && there.tls() == url.origin().tls()
            && (named.equalsIgnoreCase(there.authority())
                || named.equalsIgnoreCase(there.address())
                || (there.port() == url.origin().port()
                    && there.host().equals(CookieScope.of(url, fields).host())));
    return sameSite ? new Url(url.origin(), to.userInfo(), to.path(), to.query()) : to;
  }

  private static boolean describesBody(String header) {
    return header.regionMatches(true, 0, "Content-", 0, "Content-".length());
  }
}
