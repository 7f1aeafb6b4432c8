package dev.proofload.http.message;

import dev.proofload.text.Text;
import io.netty.util.NetUtil;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One user's cookies, by the rules of browsers. Times are on the run's clock, in nanoseconds. */
public final class CookieJar {
  private static final int MAX_COOKIES = 300;
  private static final int MAX_COOKIE_LENGTH = 8192;
  private static final Comparator<StoredCookie> LONGEST_PATH_FIRST =
      Comparator.comparingInt(entry -> -entry.path.length());

  private record StoredCookie(
      String name,
      String value,
      String pair,
      String domain,
      boolean hostOnly,
      String path,
      boolean secure,
      long createdAt,
      long lifetime) {

    boolean replaces(StoredCookie other) {
      return name.equals(other.name)
          && domain.equals(other.domain)
          && hostOnly == other.hostOnly
          && path.equals(other.path);
    }

    boolean expired(long now) {
      return now - createdAt >= lifetime;
    }

    boolean matches(CookieScope scope) {
      return (hostOnly ? scope.host().equals(domain) : scope.matchesDomain(domain))
          && (!secure || scope.secure())
          && scope.matchesPath(path);
    }
  }

  private final List<StoredCookie> entries = new ArrayList<>(0);

  /** Applies a Set-Cookie header from a URL, unless a browser would refuse it. */
  public void store(String header, Url from, long now) {
    store(header, from, HeaderFields.NONE, () -> null, now);
  }

  /**
   * Applies a Set-Cookie header in the reply to a request with these headers.
   *
   * @param date gives the reply's Date header
   * @return a sentence that says why the cookie was refused, or null if it was not
   */
  public synchronized @Nullable String store(
      String header, Url from, HeaderFields request, Supplier<@Nullable String> date, long now) {
    CookieScope scope = CookieScope.of(from, request);
    SetCookie cookie = SetCookie.parse(header, date);
    String why =
        header.length() > MAX_COOKIE_LENGTH ? "it is over 8 KiB" : rejectionReason(cookie, scope);
    if (why != null) {
      return "The cookie '%s' was refused: %s."
          .formatted(Text.shorten(HeaderFields.decode(cookie.name()), 100), why);
    }
    // A name with no dot, or an address, has nothing under it.
    boolean hostOnly =
        cookie.domain().indexOf('.') < 0 || NetUtil.isValidIpV4Address(cookie.domain());
    put(
        new StoredCookie(
            cookie.name(),
            cookie.value(),
            cookie.pair(),
            hostOnly ? scope.host() : cookie.domain(),
            hostOnly,
            cookie.path().isEmpty() ? scope.defaultPath() : cookie.path(),
            cookie.secure(),
            now,
            cookie.lifetime()));
    entries.removeIf(entry -> entry.expired(now));
    if (entries.size() > MAX_COOKIES) {
      entries.removeFirst();
    }
    return null;
  }

  private static @Nullable String rejectionReason(SetCookie cookie, CookieScope scope) {
    if (cookie.pair().isEmpty()) {
      return "it has no name and no value";
    } else if (cookie.pair().chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 127)) {
      return "it holds a control character";
    } else if (!cookie.domain().isEmpty() && !scope.matchesDomain(cookie.domain())) {
      return "its Domain, %s, does not cover the host %s"
          .formatted(HeaderFields.decode(cookie.domain()), scope.host());
    } else if (cookie.secure() && !scope.secure()) {
      return "it is Secure, and came over plain HTTP from a host other than localhost";
    } else if (cookie.hasPrefix("__Secure-") && !cookie.secure()) {
      return "a name that starts with __Secure- needs Secure";
    } else if (cookie.hasPrefix("__Host-")
        && !(cookie.secure() && cookie.domain().isEmpty() && cookie.path().equals("/"))) {
      return "a name that starts with __Host- needs Secure, Path=/ and no Domain";
    }
    return null;
  }

  private void put(StoredCookie entry) {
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
  public String header(Url to, long now) {
    return header(to, HeaderFields.NONE, now);
  }

  /** As {@link #header(Url, long)}, for a request with these headers. */
  public synchronized String header(Url url, HeaderFields request, long now) {
    CookieScope to = CookieScope.of(url, request);
    if (entries.size() == 1) {
      StoredCookie only = entries.getFirst();
      return !only.expired(now) && only.matches(to) ? only.pair : "";
    }
    List<StoredCookie> sent = new ArrayList<>(entries.size());
    for (StoredCookie entry : entries) {
      if (!entry.expired(now) && entry.matches(to)) {
        sent.add(entry);
      }
    }
    sent.sort(LONGEST_PATH_FIRST);
    StringBuilder header = new StringBuilder(128);
    for (StoredCookie entry : sent) {
      header.append(header.isEmpty() ? "" : "; ").append(entry.pair);
    }
    return header.toString();
  }

  public synchronized @Nullable String value(String name, long now) {
    return entries.reversed().stream()
        .filter(entry -> entry.name.equals(name) && !entry.expired(now))
        .map(entry -> HeaderFields.decode(entry.value))
        .findFirst()
        .orElse(null);
  }

  public synchronized void forEach(BiConsumer<String, String> nameAndValue) {
    entries.forEach(entry -> nameAndValue.accept(entry.name, HeaderFields.decode(entry.value)));
  }

  public synchronized void clear() {
    entries.clear();
  }
}
