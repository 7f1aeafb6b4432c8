package dev.proofload.http.message;

import java.util.Locale;

/**
 * Where a request goes.
 *
 * @param host in lower case; an IPv6 address has no brackets
 * @param authority as in the Host header, which leaves out the usual port
 */
public record Origin(boolean tls, String host, int port, String authority) {
  public Origin(boolean tls, String host, int port) {
    this(
        tls,
        host.toLowerCase(Locale.ROOT),
        port,
        bracketed(host) + (port == (tls ? 443 : 80) ? "" : ":" + port));
  }

  public String scheme() {
    return tls ? "https" : "http";
  }

  public String address() {
    return bracketed(host) + ":" + port;
  }

  private static String bracketed(String host) {
    String lower = host.toLowerCase(Locale.ROOT);
    return host.indexOf(':') < 0 ? lower : "[" + lower + "]";
  }

  @Override
  public String toString() {
    return scheme() + "://" + authority();
  }
}
