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
      return name.equals(other.name)
          && domain.equals(other.domain)
          && hostOnly == other.hostOnly
          && path.equals(other.path);
    }

    boolean expired(long now) {
      return now - born >= lifetime;
    }

    boolean goesTo(Site site) {
      return (hostOnly ? site.host().equals(domain) : site.isIn(domain))
          && (!secure || site.secure())
          && site.isUnder(path);
    }
  }

  private final List<Entry> entries = new ArrayList<>(0);

  /** Obeys a Set-Cookie header from a URL, unless a browser would refuse it. */
  public void store(String header, Url from, long now) {
    store(header, from, Fields.NONE, () -> null, now);
  }

  /**
   * Obeys a Set-Cookie header in the reply to a request with these headers.
   *
   * @param date gives the reply's Date header
   * @return a sentence that says why the cookie was refused, or null if it was not
   */
  public synchronized @Nullable String store(
      String header, Url from, Fields request, Supplier<@Nullable String> date, long now) {
    Site site = Site.of(from, request);
    SetCookie cookie = SetCookie.parse(header, date);
    String why = header.length() > LONGEST ? "it is over 8 KiB" : refusal(cookie, site);
    if (why != null) {
      return "The cookie '%s' was refused: %s."
          .formatted(Text.shorten(Fields.decode(cookie.name()), 100), why);
    }
    // A name with no dot, or an address, has nothing under it.
    boolean hostOnly =
        cookie.domain().indexOf('.') < 0 || NetUtil.isValidIpV4Address(cookie.domain());
    put(
        new Entry(
            cookie.name(),
            cookie.value(),
            cookie.pair(),
            hostOnly ? site.host() : cookie.domain(),
            hostOnly,
            cookie.path().isEmpty() ? site.folder() : cookie.path(),
            cookie.secure(),
            now,
            cookie.lifetime()));
    entries.removeIf(entry -> entry.expired(now));
    if (entries.size() > MOST) {
      entries.removeFirst();
    }
    return null;
  }

  private static @Nullable String refusal(SetCookie cookie, Site site) {
    if (cookie.pair().isEmpty()) {
      return "it has no name and no value";
    } else if (cookie.pair().chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 127)) {
      return "it holds a control character";
    } else if (!cookie.domain().isEmpty() && !site.isIn(cookie.domain())) {
      return "its Domain, %s, does not cover the host %s"
          .formatted(Fields.decode(cookie.domain()), site.host());
    } else if (cookie.secure() && !site.secure()) {
      return "it is Secure, and came over plain HTTP from a host other than localhost";
    } else if (cookie.hasPrefix("__Secure-") && !cookie.secure()) {
      return "a name that starts with __Secure- needs Secure";
    } else if (cookie.hasPrefix("__Host-")
        && !(cookie.secure() && cookie.domain().isEmpty() && cookie.path().equals("/"))) {
      return "a name that starts with __Host- needs Secure, Path=/ and no Domain";
    }
    return null;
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
  public String header(Url to, long now) {
    return header(to, Fields.NONE, now);
  }

  /** As {@link #header(Url, long)}, for a request with these headers. */
  public synchronized String header(Url url, Fields request, long now) {
    Site to = Site.of(url, request);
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
}
