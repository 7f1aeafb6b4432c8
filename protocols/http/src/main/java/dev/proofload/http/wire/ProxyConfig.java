package dev.proofload.http.wire;

import dev.proofload.BadInput;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An HTTP or SOCKS5 proxy.
 *
 * @param userInfo {@code user:password}, or empty
 */
public record ProxyConfig(boolean socks, Origin origin, String userInfo) {
  private static final Pattern SOCKS = Pattern.compile("(?i)^socks5h?://");
  private static final Pattern PORT = Pattern.compile("(?s)http://[^/?#]*:\\d+([/?#].*)?");
  private static final int SOCKS_PORT = 1080;

  public static ProxyConfig parse(String text) {
    Matcher socks = SOCKS.matcher(text);
    String http = socks.replaceFirst("http://");
    if (Url.isAbsolute(http) && !http.regionMatches(true, 0, "http://", 0, 7)) {
      throw new BadInput("A proxy's URL starts with http:// or socks5://.");
    }
    Url url = Url.parse(Url.isAbsolute(http) ? http : "http://" + http);
    boolean usualPort = socks.lookingAt() && !PORT.matcher(http.strip()).matches();
    Origin origin = usualPort ? new Origin(false, url.origin().host(), SOCKS_PORT) : url.origin();
    return new ProxyConfig(socks.lookingAt(), origin, url.userInfo());
  }

  /** Whether plain requests are handed to it whole. Many proxies tunnel only to port 443. */
  public boolean forwards(Origin to, boolean needsTunnel) {
    return !socks && !to.tls() && !needsTunnel;
  }

  ProxyHandler tunnel(InetSocketAddress address) {
    String[] both = (userInfo.contains(":") ? userInfo : userInfo + ":").split(":", 2);
    ProxyHandler handler;
    if (socks) {
      handler = new Socks5ProxyHandler(address, both[0], both[1]);
    } else {
      handler =
          userInfo.isEmpty()
              ? new HttpProxyHandler(address)
              : new HttpProxyHandler(address, both[0], both[1]);
    }
    handler.setConnectTimeoutMillis(0); // The request's own timeout applies.
    return handler;
  }

  @Override
  public String toString() {
    return origin.address();
  }
}
