package dev.proofload.http.message;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Set-Cookie header, read as browsers read it. Netty's decoder keeps the spaces around names and
 * values, and drops cookies that browsers keep.
 *
 * @param name empty if the header has no equals sign before its attributes
 * @param domain in lower case and with no leading dot, or empty
 * @param path empty if there is no usable one
 * @param lifetime in nanoseconds; {@link Long#MAX_VALUE} for a session cookie
 */
record SetCookie(
    String name, String value, String domain, String path, boolean secure, long lifetime) {
  private static final Pattern SECONDS = Pattern.compile("[+-]?\\d++");

  /** {@code date} gives the reply's Date header, so that a server's wrong clock does no harm. */
  static SetCookie parse(String header, Supplier<@Nullable String> date) {
    List<String> parts = List.of(header.split(";", -1));
    String domain = "";
    String path = "";
    boolean secure = false;
    Long maxAge = null;
    Instant expires = null;
    for (String part : parts.subList(1, parts.size())) {
      int equals = part.indexOf('=');
      String value = equals < 0 ? "" : part.substring(equals + 1).trim();
      switch ((equals < 0 ? part : part.substring(0, equals)).trim().toLowerCase(Locale.ROOT)) {
        case "domain" -> domain = value.startsWith(".") ? value.substring(1) : value;
        case "path" -> path = value.startsWith("/") ? value : "";
        case "secure" -> secure = true;
        case "expires" -> expires = instant(value);
        case "max-age" -> {
          if (SECONDS.matcher(value).matches()) {
            maxAge = (long) Double.parseDouble(value); // The cast caps a huge number.
          }
        }
        default -> {}
      }
    }
    long seconds = maxAge != null ? maxAge : secondsUntil(expires, date);
    String pair = parts.getFirst();
    int equals = pair.indexOf('=');
    return new SetCookie(
        pair.substring(0, Math.max(0, equals)).trim(),
        pair.substring(equals + 1).trim(),
        domain.toLowerCase(Locale.ROOT),
        path,
        secure,
        TimeUnit.SECONDS.toNanos(seconds));
  }

  /** As it goes into a Cookie header. */
  String pair() {
    return name.isEmpty() ? value : name + "=" + value;
  }

  boolean hasPrefix(String prefix) {
    return pair().regionMatches(true, 0, prefix, 0, prefix.length());
  }

  private static long secondsUntil(@Nullable Instant expires, Supplier<@Nullable String> date) {
    if (expires == null) {
      return Long.MAX_VALUE;
    }
    Instant sent = instant(date.get());
    return Duration.between(sent == null ? Instant.now() : sent, expires).toSeconds();
  }

  private static @Nullable Instant instant(@Nullable String text) {
    return text == null ? null : HttpDates.parse(text).orElse(null);
  }
}
