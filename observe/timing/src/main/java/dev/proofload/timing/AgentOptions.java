package dev.proofload.timing;

import dev.proofload.timing.recorder.MethodPattern;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The options of the agent and the proxy, as in {@code include=com.acme,port=7777}.
 *
 * @param markers the names of annotations that count as {@link Timed}
 * @param off the methods whose timing is off at the start
 * @param token what a client must know; empty for none
 */
public record AgentOptions(
    List<MethodPattern> include,
    List<MethodPattern> exclude,
    List<String> markers,
    List<MethodPattern> off,
    InetSocketAddress address,
    String token) {

  public static final int DEFAULT_PORT = 7777;
  public static final String TOKEN_VARIABLE = "PROOFLOAD_AGENT_TOKEN";

  private static final List<String> LIST_KEYS = List.of("include", "exclude", "marker", "off");
  private static final List<String> SINGLE_KEYS = List.of("host", "port", "token");

  /** Throws an {@link IllegalArgumentException} whose message is fit for the user. */
  public static AgentOptions parse(String text) {
    return parse(text, tokenFromEnvironment());
  }

  public static AgentOptions parse(String text, String defaultToken) {
    Map<String, List<String>> values = split(text);
    String host = last(values, "host", "127.0.0.1");
    String token = last(values, "token", defaultToken);
    InetAddress address = resolve(host);
    if (!address.isLoopbackAddress() && token.isEmpty()) {
      throw new IllegalArgumentException(
          "host=%s is not loopback, so it needs a token: set %s, or add token=…."
              .formatted(host, TOKEN_VARIABLE));
    }
    return new AgentOptions(
        patterns(values, "include"),
        patterns(values, "exclude"),
        List.copyOf(values.getOrDefault("marker", List.of())),
        patterns(values, "off"),
        new InetSocketAddress(address, port(last(values, "port", String.valueOf(DEFAULT_PORT)))),
        token);
  }

  public static String tokenFromEnvironment() {
    return Objects.requireNonNullElse(System.getenv(TOKEN_VARIABLE), "").strip();
  }

  /** The address as {@code HOST:PORT}. */
  public String hostAndPort() {
    String host = address.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
  }

  @Override
  public String toString() {
    return "options for " + hostAndPort(); // Without the token.
  }

  /** An item with no name continues the list before it: {@code include=com.acme,org.acme}. */
  private static Map<String, List<String>> split(String text) {
    Map<String, List<String>> values = new HashMap<>();
    String key = "";
    for (String item : text.split(",", -1)) {
      int sign = item.indexOf('=');
      String value = item.substring(sign + 1).strip();
      if (item.isBlank()) {
        continue;
      } else if (key.equals("token") && !isKnown(item.substring(0, Math.max(0, sign)).strip())) {
        throw new IllegalArgumentException(
            "What follows token=… is not an option. A token with a comma goes in %s."
                .formatted(TOKEN_VARIABLE));
      } else if (sign < 0 && !LIST_KEYS.contains(key)) {
        throw new IllegalArgumentException(
            "'%s' is not NAME=VALUE. Options look like include=com.acme,port=7777."
                .formatted(value));
      }
      key = sign < 0 ? key : item.substring(0, sign).strip();
      if (!isKnown(key)) {
        throw new IllegalArgumentException(
            "There is no option '%s'. There are %s, %s."
                .formatted(key, String.join(", ", LIST_KEYS), String.join(", ", SINGLE_KEYS)));
      } else if (value.isEmpty()) {
        throw new IllegalArgumentException(key + "= has no value.");
      }
      values.computeIfAbsent(key, name -> new ArrayList<>()).add(value);
    }
    return values;
  }

  private static boolean isKnown(String key) {
    return LIST_KEYS.contains(key) || SINGLE_KEYS.contains(key);
  }

  private static String last(Map<String, List<String>> values, String key, String otherwise) {
    List<String> given = values.getOrDefault(key, List.of(otherwise));
    return given.get(given.size() - 1);
  }

  private static List<MethodPattern> patterns(Map<String, List<String>> values, String key) {
    return values.getOrDefault(key, List.of()).stream().map(MethodPattern::new).toList();
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getAllByName(host)[0];
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException("host=" + host + " is not a known address.", e);
    }
  }

  private static int port(String text) {
    int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException("port=" + text + " is not a number from 1 to 65535.");
    }
    return port;
  }
}
