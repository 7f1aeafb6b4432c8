package dev.proofload.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Secrets;
import dev.proofload.secrets.Redaction;
import dev.proofload.text.Text;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A probe's URL, with its login taken out. The login and the query are secrets.
 *
 * @param port -1 if none is given
 * @param options what follows {@code #}, split at commas
 */
record ProbeAddress(
    URI uri, String host, int port, String user, String password, List<String> options)
    implements Secrets {
  /** The login ends at the last {@code @}, since passwords come unescaped. */
  private static final Pattern PARTS =
      Pattern.compile("(?s)(\\w+://)(?:([^:/]*)(?::(.*))?@)?([^#]*)(?:#(.*))?");

  /** {@link URI} finds no host in a name with {@code _}, which containers often have. */
  private static final Pattern AUTHORITY =
      Pattern.compile("([\\w.-]+|\\[[^\\]]+])(?::(\\d{1,5})?)?");

  static ProbeAddress of(String spec) {
    Matcher parts = PARTS.matcher(spec);
    try {
      if (parts.matches()) {
        URI uri = new URI(parts.group(1).toLowerCase(Locale.ROOT) + parts.group(4));
        Matcher place = AUTHORITY.matcher(Objects.toString(uri.getRawAuthority(), ""));
        int port = place.matches() ? Integer.parseInt(Objects.toString(place.group(2), "-1")) : 0;
        if (place.hasMatch() && port <= 65_535) {
          return new ProbeAddress(
              uri,
              place.group(1),
              port,
              decoded(Objects.toString(parts.group(2), "")),
              decoded(Objects.toString(parts.group(3), "")),
              options(spec.substring(parts.end(4))));
        }
      }
    } catch (URISyntaxException e) {
      throw malformed(spec); // The exception's message would show the query.
    }
    throw malformed(spec);
  }

  static List<String> options(String spec) {
    String[] halves = spec.split("#", 2);
    return halves.length < 2 || halves[1].isBlank()
        ? List.of()
        : List.of(halves[1].strip().split("\\s*,\\s*"));
  }

  /** The number in {@code pid:N} or {@code jmx:N}. */
  static int pid(String spec) {
    String number = spec.substring(spec.indexOf(':') + 1).strip();
    if (!number.matches("[1-9]\\d{0,8}")) {
      throw new BadInput(
          "'%s' needs one process id, as in %s4711."
              .formatted(redacted(spec), spec.substring(0, spec.indexOf(':') + 1)));
    }
    return Integer.parseInt(number);
  }

  /** Masks the login and query of any text that may be an address, for use in a message. */
  static String redacted(String spec) {
    String bare = spec.replaceFirst("(?s)^(\\w+://)?.*@", "$1***@").replaceFirst("(?s)\\?.*", "");
    return Text.shorten(Text.plain(Redaction.ofSecrets(bare, none -> {})), 200);
  }

  /** With no login and no query. */
  String name() {
    return uri.getScheme() + "://" + uri.getRawAuthority() + uri.getRawPath();
  }

  @Override
  public void forEach(BiConsumer<String, String> nameAndValue) {
    nameAndValue.accept("password", password);
    nameAndValue.accept("query", Objects.toString(uri.getRawQuery(), ""));
  }

  @Override
  public String toString() {
    return name();
  }

  private static String decoded(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private static BadInput malformed(String spec) {
    return new BadInput(
        "The probe '%s' is not an address. Write SCHEME://[USER:PASSWORD@]HOST:PORT[/PATH]."
            .formatted(redacted(spec)));
  }
}
