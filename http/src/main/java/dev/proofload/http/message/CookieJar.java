package dev.proofload.http.message;

import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.util.NetUtil;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One user's cookies, by the rules of RFC 6265. Times are on the run's clock, in nanoseconds. */
public final class CookieJar {
  private static final int MOST = 300;
  private static final int LONGEST = 8192;
  private static final Comparator<Entry> LONGEST_PATH_FIRST =
      Comparator.comparingInt(entry -> -entry.path.length());

  private record Entry(
      String name,
      String value,
      String pair,
      String domain,
      boolean hostOnly,
      String path,
      boolean secure,
      long born,
      long lifetime) {

    boolean replaces(Entry other) {
      return name.equals(other.name) && domain.equals(other.domain) && path.equals(other.path);
    }

    boolean expired(long now) {
      return now - born >= lifetime;
    }

    boolean goesTo(Url url) {
      String host = url.origin().host();
      String target = url.path();
      return (hostOnly ? host.equals(domain) : within(host, domain))
          && (!secure || url.origin().tls())
          && target.startsWith(path)
          && (target.length() == path.length()
              || path.endsWith("/")
              || target.charAt(path.length()) == '/');
    }
  }

  private final List<Entry> entries = new ArrayList<>(0);

  /** Obeys a Set-Cookie header from a URL, unless it is malformed or for another site. */
  public synchronized void store(String header, Url from, long now) {
    Cookie cookie = header.length() > LONGEST ? null : ClientCookieDecoder.LAX.decode(header);
    if (cookie == null) {
      return;
    }
    String host = from.origin().host();
    String asked = Objects.requireNonNullElse(cookie.domain(), "").toLowerCase(Locale.ROOT);
    String domain = asked.startsWith(".") ? asked.substring(1) : asked;
    if (!domain.isEmpty() && !within(host, domain)) {
      return;
    }
    String path = cookie.path();
    if (path == null || !path.startsWith("/")) {
      path = from.path().substring(0, Math.max(1, from.path().lastIndexOf('/')));
    }
    long age = cookie.maxAge();
    String value = cookie.wrap() ? '"' + cookie.value() + '"' : cookie.value();
    put(
        new Entry(
            cookie.name(),
            value,
            cookie.name() + "=" + value,
            domain.isEmpty() ? host : domain,
            domain.isEmpty(),
            path,
            cookie.isSecure(),
            now,
            age == Cookie.UNDEFINED_MAX_AGE ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(age)));
    entries.removeIf(entry -> entry.expired(now));
    if (entries.size() > MOST) {
      entries.removeFirst();
    }
  }

  private void put(Entry entry) {
    for (int i = 0; i < entries.size(); i++) {
      if (entry.replaces(entries.get(i))) {
        entries.set(i, entry);
        return;
      }
    }
    entries.add(entry);
  }

  public synchronized boolean isEmpty() {
    return entries.isEmpty();
  }

  /** The value of the Cookie header for a URL; empty when there is none. */
  public synchronized String header(Url to, long now) {
    if (entries.size() == 1) {
      Entry only = entries.getFirst();
      return !only.expired(now) && only.goesTo(to) ? only.pair : "";
    }
    List<Entry> sent = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      if (!entry.expired(now) && entry.goesTo(to)) {
        sent.add(entry);
      }
    }
    sent.sort(LONGEST_PATH_FIRST);
    StringBuilder header = new StringBuilder(128);
    for (Entry entry : sent) {
      header.append(header.isEmpty() ? "" : "; ").append(entry.pair);
    }
    return header.toString();
  }

  public synchronized @Nullable String value(String name, long now) {
    return entries.reversed().stream()
        .filter(entry -> entry.name.equals(name) && !entry.expired(now))
        .map(entry -> Fields.decode(entry.value))
        .findFirst()
        .orElse(null);
  }

  public synchronized void forEach(BiConsumer<String, String> nameAndValue) {
    entries.forEach(entry -> nameAndValue.accept(entry.name, Fields.decode(entry.value)));
  }

  public synchronized void clear() {
    entries.clear();
  }

  private static boolean within(String host, String domain) {
    return host.equals(domain)
        || (domain.indexOf('.') > 0
            && host.endsWith("." + domain)
            && !NetUtil.isValidIpV4Address(host));
  }
}
