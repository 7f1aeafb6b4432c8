package dev.proofload.http.wire;

import org.jspecify.annotations.Nullable;

/** How connections are made. Requests share one only if they have the same origin and route. */
public record Route(
    Tls tls, boolean http2, @Nullable Proxy proxy, Addresses addresses, Destinations destinations) {
  public static final Route DIRECT =
      new Route(Tls.DEFAULT, false, null, Addresses.SYSTEM, Destinations.NONE);

  public Route with(Tls tls) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }

  public Route with(Proxy proxy) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }

  public Route with(Addresses addresses) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }

  public Route with(Destinations destinations) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }

  public Route withHttp2(boolean http2) {
    return new Route(tls, http2, proxy, addresses, destinations);
  }
}
