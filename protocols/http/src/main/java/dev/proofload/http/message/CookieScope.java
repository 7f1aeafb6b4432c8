package dev.proofload.http.message;

import io.netty.util.NetUtil;
import java.util.Locale;

/**
 * What decides which cookies a request gets and may be given.
 *
 * @param host the one in the Host header, if the request has its own
 * @param secure whether the connection has TLS, or stays on this machine
 */
record CookieScope(String host, String path, boolean secure) {
  static CookieScope of(Url url, HeaderFields request) {
    Origin origin = url.origin();
    String named = request.first("Host");
    return new CookieScope(
        named == null ? origin.host() : withoutPort(named).toLowerCase(Locale.ROOT),
        url.path(),
        origin.tls() || isLoopback(origin.host()));
  }

  /** Whether its host is a domain or is under it. A top-level domain covers only itself. */
  boolean matchesDomain(String domain) {
    return host.equals(domain)
        || (domain.indexOf('.') > 0
            && host.endsWith("." + domain)
            && !NetUtil.isValidIpV4Address(host));
  }

  boolean matchesPath(String folder) {
    return path.startsWith(folder)
        && (path.length() == folder.length()
            || folder.endsWith("/")
            || path.charAt(folder.length()) == '/');
  }

  /** The path of a cookie that names none. */
  String defaultPath() {
    return path.substring(0, Math.max(1, path.lastIndexOf('/')));
  }

  private static String withoutPort(String authority) {
    int bracket = authority.indexOf(']');
    if (authority.startsWith("[") && bracket > 0) {
      return authority.substring(1, bracket);
    }
    int colon = authority.indexOf(':');
    return colon < 0 ? authority : authority.substring(0, colon);
  }

  /** Decided from the host's name, as browsers do, and not from the address it resolves to. */
  private static boolean isLoopback(String host) {
    return host.equals("localhost")
        || host.endsWith(".localhost")
        || host.equals("::1")
        || (host.startsWith("127.") && NetUtil.isValidIpV4Address(host));
  }
}
