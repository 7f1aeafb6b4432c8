package dev.proofload.http.message;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import io.netty.util.NetUtil;
import java.net.IDN;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL, encoded and ready to send. {@link java.net.URI} refuses too much that people use, such as
 * an underscore in a host or a space in a path.
 *
 * @param userInfo {@code user:password}, decoded, or empty
 * @param query without its question mark, or empty
 */
public record Url(Origin origin, String userInfo, String path, String query) {
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*://");
  private static final Pattern PARTS =
      Pattern.compile(
          "([^:]+)://(?:([^/?#]*)@)?(\\[[^/?#\\]]*]|[^/?#:]*)(?::([^/?#]*))?([/?#].*)?",
          Pattern.DOTALL);
  private static final Pattern HOST = Pattern.compile("[\\w.-]{1,253}");

  public static boolean isAbsolute(String text) {
    return SCHEME.matcher(text).lookingAt();
  }

  /** Messages quote neither the login nor the query, which may be secret. */
  public static Url parse(String text) {
    Matcher parts = PARTS.matcher(text.strip());
    if (!isAbsolute(text.strip()) || !parts.matches()) {
      throw new BadInput(
          "'%s' is not a URL. Write one such as http://localhost:8080/items."
              .formatted(shown(text.replaceFirst("(?s).*@", "").replaceFirst("(?s)\\?.*", ""))));
    }
    boolean tls =
        switch (parts.group(1).toLowerCase(Locale.ROOT)) {
          case "http", "ws" -> false;
          case "https", "wss" -> true;
          default ->
              throw new BadInput(
                  "A URL starts with %s://. Use http:// or https://."
                      .formatted(shown(parts.group(1))));
        };
    int port = parts.group(4) == null ? (tls ? 443 : 80) : port(parts.group(4));
    String login =
        parts.group(2) == null
            ? ""
            : PercentEncoding.decode(PercentEncoding.encodeUrl(parts.group(2)));
    Url root = new Url(new Origin(tls, host(parts.group(3)), port), login, "/", "");
    return parts.group(5) == null
        ? root
        : root.append(PercentEncoding.encodeUrl(beforeFragment(parts.group(5))));
  }

  /** Adds an encoded path and query to this URL's own. */
  public Url append(String target) {
    int mark = target.indexOf('?');
    String more = mark < 0 ? target : target.substring(0, mark);
    String joined;
    if (more.isEmpty()) {
      joined = path;
    } else {
      String rooted = more.charAt(0) == '/' ? more : "/" + more;
      joined = path.length() == 1 ? rooted : withoutLastSlash() + rooted;
    }
    Url url = new Url(origin, userInfo, joined, query);
    return mark < 0 ? url : url.withQuery(target.substring(mark + 1));
  }

  /** Adds encoded parameters to the query. */
  public Url withQuery(String more) {
    return more.isEmpty()
        ? this
        : new Url(origin, userInfo, path, query.isEmpty() ? more : query + "&" + more);
  }

  /** Where a link from this URL leads, as in RFC 3986. */
  public Url resolve(String link) {
    if (isAbsolute(link) || link.startsWith("//")) {
      Url url = parse(link.startsWith("//") ? origin.scheme() + ":" + link : link);
      return new Url(url.origin, url.userInfo, withoutDots(url.path), url.query);
    }
    String target = PercentEncoding.encodeUrl(beforeFragment(link));
    if (target.isEmpty()) {
      return this;
    } else if (target.startsWith("?")) {
      return new Url(origin, userInfo, path, target.substring(1));
    }
    String folder = target.startsWith("/") ? "/" : path.substring(0, path.lastIndexOf('/') + 1);
    Url url = new Url(origin, userInfo, folder, "").append(target);
    return new Url(origin, userInfo, withoutDots(url.path), url.query);
  }

  public String target() {
    return query.isEmpty() ? path : path + "?" + query;
  }

  /** Without the login. */
  @Override
  public String toString() {
    return origin + target();
  }

  static String beforeFragment(String text) {
    int hash = text.indexOf('#');
    return hash < 0 ? text : text.substring(0, hash);
  }

  private String withoutLastSlash() {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  private static String withoutDots(String path) {
    Deque<String> kept = new ArrayDeque<>();
    boolean dots = false;
    for (String segment : List.of(path.substring(1).split("/", -1))) {
      dots = segment.equals(".") || segment.equals("..");
      if (!dots) {
        kept.add(segment);
      } else if (segment.length() == 2) {
        kept.pollLast();
      }
    }
    return "/" + String.join("/", kept) + (dots && !kept.isEmpty() ? "/" : "");
  }

  private static String host(String written) {
    if (written.startsWith("[") && NetUtil.isValidIpV6Address(written)) {
      return written.substring(1, written.length() - 1);
    }
    String problem =
        "'%s' is not a host. Write a name or an address, such as localhost, 10.0.0.5 or [::1].";
    try {
      String ascii = IDN.toASCII(written);
      if (HOST.matcher(ascii).matches()) {
        return ascii;
      }
    } catch (IllegalArgumentException e) {
      throw new BadInput(problem.formatted(shown(written)), e);
    }
    throw new BadInput(problem.formatted(shown(written)));
  }

  private static int port(String written) {
    int port = written.matches("\\d{1,5}") ? Integer.parseInt(written) : 0;
    if (port < 1 || port > 65535) {
      // Not quoted: a password with a slash in it ends up here.
      throw new BadInput(
          "A URL's port is not a number from 1 to 65535. Write it as in http://localhost:8080/,"
              + " and percent-encode any /, ? or # in a password.");
    }
    return port;
  }

  private static String shown(String text) {
    return Text.shorten(Text.plain(text), 100);
  }
}
