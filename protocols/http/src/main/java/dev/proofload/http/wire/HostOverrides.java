package dev.proofload.http.wire;

import dev.proofload.BadInput;
import dev.proofload.http.message.Origin;
import dev.proofload.text.Text;
import io.netty.util.NetUtil;
import java.net.IDN;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where connections go in place of a URL's host, as with curl's {@code --connect-to} and then its
 * {@code --resolve}. In each list, the first rule that matches applies.
 */
public record HostOverrides(List<Rule> connectTo, List<Rule> resolve) {
  static final HostOverrides NONE = new HostOverrides(List.of(), List.of());

  private static final String HOST = "(\\[[^\\]]*]|[^:\\[\\]]*)";
  private static final Pattern CONNECT_TO =
      Pattern.compile(HOST + ":(\\d{0,5}):" + HOST + ":(\\d{0,5})");
  private static final Pattern RESOLVE = Pattern.compile("\\+?" + HOST + ":(\\d{1,5}):(.+)");

  /** An empty host or a port of 0 matches any, and as a destination changes nothing. */
  record Rule(String host, int port, String toHost, int toPort) {}

  /** Adds {@code HOST:PORT:TO_HOST:TO_PORT} entries, ahead of those that are there. */
  public HostOverrides withConnectTo(List<String> entries) {
    return new HostOverrides(
        Stream.concat(entries.stream().map(HostOverrides::connectToRule), connectTo.stream())
            .distinct()
            .toList(),
        resolve);
  }

  /** Adds {@code HOST:PORT:ADDRESS,…} entries. The last one wins, and a name wins over a star. */
  public HostOverrides withResolve(List<String> entries) {
    return new HostOverrides(
        connectTo,
        Stream.concat(entries.reversed().stream().map(HostOverrides::resolveRule), resolve.stream())
            .distinct()
            .sorted(Comparator.comparing(rule -> rule.host.isEmpty()))
            .toList());
  }

  /** Where to connect. Its host may be several addresses with commas, as {@link DnsCache} takes. */
  Origin of(Origin origin) {
    return apply(resolve, apply(connectTo, origin));
  }

  /** A proxy's name may be given an address too, though not by a star, which is for servers. */
  Origin ofProxy(Origin proxy) {
    return apply(resolve.stream().filter(rule -> !rule.host.isEmpty()).toList(), proxy);
  }

  private static Origin apply(List<Rule> rules, Origin origin) {
    for (Rule rule : rules) {
      if ((rule.host.isEmpty() || rule.host.equals(origin.host()))
          && (rule.port == 0 || rule.port == origin.port())) {
        return new Origin(
            origin.tls(),
            rule.toHost.isEmpty() ? origin.host() : rule.toHost,
            rule.toPort == 0 ? origin.port() : rule.toPort);
      }
    }
    return origin;
  }

  private static Rule connectToRule(String entry) {
    try {
      Matcher parts = parts(CONNECT_TO, entry);
      return new Rule(
          host(parts.group(1)), port(parts.group(2)), host(parts.group(3)), port(parts.group(4)));
    } catch (IllegalArgumentException e) {
      throw syntaxError(entry, "HOST:PORT:TO_HOST:TO_PORT", "shop.example:443:staging:8443", e);
    }
  }

  private static Rule resolveRule(String entry) {
    try {
      Matcher parts = parts(RESOLVE, entry);
      List<String> addresses = new ArrayList<>();
      for (String address : parts.group(3).split(",", -1)) {
        require(NetUtil.isValidIpV4Address(address) || NetUtil.isValidIpV6Address(address));
        addresses.add(address.replaceAll("[\\[\\]]", ""));
      }
      require(!parts.group(1).isEmpty() && !entry.startsWith("-"));
      String host = parts.group(1).equals("*") ? "" : host(parts.group(1));
      return new Rule(host, port(parts.group(2)), String.join(",", addresses), 0);
    } catch (IllegalArgumentException e) {
      throw syntaxError(entry, "HOST:PORT:ADDRESS", "shop.example:443:10.0.0.5", e);
    }
  }

  private static Matcher parts(Pattern form, String entry) {
    Matcher parts = form.matcher(entry);
    require(parts.matches());
    return parts;
  }

  private static String host(String written) {
    if (written.startsWith("[")) {
      require(NetUtil.isValidIpV6Address(written));
      return written.substring(1, written.length() - 1).toLowerCase(Locale.ROOT);
    }
    String ascii = IDN.toASCII(written).toLowerCase(Locale.ROOT);
    require(ascii.matches("[\\w.-]{0,253}"));
    return ascii;
  }

  private static int port(String digits) {
    int port = digits.isEmpty() ? 0 : Integer.parseInt(digits);
    require(digits.isEmpty() || (port >= 1 && port <= 65535));
    return port;
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
  }

  private static BadInput syntaxError(String entry, String form, String example, Exception cause) {
    return new BadInput(
        "'%s' is not %s. Write it as in %s, with any IPv6 address in brackets."
            .formatted(Text.shorten(Text.plain(entry), 100), form, example),
        cause);
  }
}
