package dev.proofload.http.message;

import java.util.Locale;

/**
 * Where a request goes.
 *
 * @param host in lower case; an IPv6 address has no brackets
 */
public record Origin(boolean tls, String host, int port) {
  public Origin {
    host = host.toLowerCase(Locale.ROOT);
  }

  public String scheme() {
    return tls ? "https" : "http";
  }

  /** As in the Host header, which leaves out the usual port. */
  public String authority() {
    return port == (tls ? 443 : 80) ? bracketed() : address();
  }

  public String address() {
    return bracketed() + ":" + port;
  }

  private String bracketed() {
    return host.indexOf(':') < 0 ? host : "[" + host + "]";
  }

  @Override
  public String toString() {
    return scheme() + "://" + authority();
  }
}
