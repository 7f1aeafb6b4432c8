package dev.proofload.importers.proxy;

import dev.proofload.http.message.HeaderFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BinaryOperator;

/** Rewrites the headers that name a server, so that the proxy can stand in for that server. */
record OriginRewriter(String proxy, String server) {
  HeaderFields toServer(HeaderFields headers) {
    return map(
        headers,
        (name, value) -> name.matches("origin|referer") ? swap(value, proxy, server) : value);
  }

  HeaderFields toClient(HeaderFields headers) {
    return map(
        headers,
        (name, value) ->
            switch (name) {
              case "location", "content-location", "access-control-allow-origin" ->
                  swap(value, server, proxy);
              // Browsers take cookies marked Secure from loopback, but none for another domain.
              case "set-cookie" -> value.replaceAll("(?i);\\s*domain=[^;]*", "");
              default -> value;
            });
  }

  private static String swap(String url, String from, String to) {
    return url.startsWith(from) && url.substring(from.length()).matches("([/?#].*)?")
        ? to + url.substring(from.length())
        : url;
  }

  /** Changes each value, given its name in lower case. */
  static HeaderFields map(HeaderFields headers, BinaryOperator<String> change) {
    List<String> pairs = new ArrayList<>();
    headers.forEach(
        (name, value) ->
            pairs.addAll(List.of(name, change.apply(name.toLowerCase(Locale.ROOT), value))));
    return HeaderFields.of(pairs);
  }
}
