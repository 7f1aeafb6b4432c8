package dev.proofload.http.wire;

import org.jspecify.annotations.Nullable;

/** How connections are made. Requests share one only if they have the same origin and route. */
public record Route(
    TlsConfig tls,
    boolean http2,
    @Nullable ProxyConfig proxy,
    DnsCache addresses,
    HostOverrides destinations) {
  public static final Route DIRECT =
      new Route(TlsConfig.DEFAULT, false, null, DnsCache.SYSTEM, HostOverrides.NONE);

  public Route with(TlsConfig tls) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }

  public Route with(ProxyConfig proxy) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }

  public Route with(DnsCache addresses) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }

  public Route with(HostOverrides overrides) {
    return new Route(tls, http2, proxy, addresses, overrides);
  }

  public Route withHttp2(boolean http2) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }
}
