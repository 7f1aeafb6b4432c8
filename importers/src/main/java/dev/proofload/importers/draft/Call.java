package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.http.message.CookieJar;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import dev.proofload.importers.draft.Slot.Kind;
import dev.proofload.importers.traffic.Exchange;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One exchange on its way to being a step: its request in slots, and what becomes of its reply. */
final class Call {
  private static final Pattern TRANSPORT =
      Pattern.compile("content-length|transfer-encoding|proxy-.*|upgrade|http2-settings|expect");
  private static final Pattern BROWSERS_OWN =
      Pattern.compile("host|connection|keep-alive|te|alt-used");
  private static final Pattern VALUELESS =
      Pattern.compile(
          "user-agent|accept.*|sec-.*|content-.*|cache-control|access-control-.*|host|authority");
  private static final Pattern CONDITIONAL = Pattern.compile("if-none-match|if-modified-since");
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][\\w-]{1,30} +)(\\S.*)");
  private static final Pattern LINK = Pattern.compile("(https?://[^/?#@]+)(/[^?]*)?(?:\\?(.*))?");

  /** A header under its name as it was spelled. */
  record Header(String name, List<Slot> value) {}

  final Exchange exchange;
  final List<Slot> path;
  final List<Slot> query;
  final Body body;

  /** By their names in lower case. */
  final Map<String, Header> headers = new LinkedHashMap<>();

  /** The user and the password of basic authentication, or nothing. */
  final List<Slot> login = new ArrayList<>();

  /** The cookies that the plan's jar will hold at this point, by name. */
  final Map<String, String> jar = new LinkedHashMap<>();

  final Map<String, Object> saves = new LinkedHashMap<>();

  /** The call whose redirect led here, for as long as the plan follows that by itself. */
  @Nullable Call previous;

  /** The call that its own redirect leads to, likewise. */
  @Nullable Call next;

  boolean wasConditional;

  /** Whether the plan expects the 4xx that this step ended with. */
  boolean expectsError;

  /**
   * Takes a request apart.
   *
   * @param settings the names of the settings that hold the plan's servers
   */
  Call(Exchange exchange, boolean observed, CookieJar cookies, Map<Origin, String> settings) {
    this.exchange = exchange;
    Exchange.Request request = exchange.request();
    path = Slots.path(url().path());
    query = url().query().isEmpty() ? List.of() : Slots.pairs(Kind.QUERY, url().query());
    body = new Body(request.body(), request.header("Content-Type"));
    pairs(cookies.header(url(), 0))
        .forEach(pair -> jar.putIfAbsent(pair[0], pair[pair.length - 1]));
    Set<String> seen = new HashSet<>();
    request
        .headers()
        .forEach(
            (name, first) -> {
              String key = name.toLowerCase(Locale.ROOT);
              if (seen.add(key) && isReplayed(key, observed)) {
                String value =
                    String.join(key.equals("cookie") ? "; " : ", ", request.headers().all(name));
                header(name, key, value, settings)
                    .ifPresent(slots -> headers.put(key, new Header(name, slots)));
              }
            });
    if (!url().login().isEmpty() && !seen.contains("authorization")) {
      logIn(url().login());
    }
  }

  Url url() {
    return exchange.request().url();
  }

  String method() {
    return exchange.request().method();
  }

  /** The call that is a step, and that ends with this one's reply or passes through it. */
  Call first() {
    Call first = this;
    while (first.previous != null) {
      first = first.previous;
    }
    return first;
  }

  Call last() {
    Call last = this;
    while (last.next != null) {
      last = last.next;
    }
    return last;
  }

  /**
   * Has the plan see this call's own reply. A step follows all of its redirects or none, so each
   * call that led here becomes a step too.
   */
  void stopHere() {
    if (next != null) {
      next.previous = null;
      next = null;
    }
    if (previous != null && redirect().isPresent()) {
      previous.stopHere();
    }
  }

  /** Whether a POST's JSON was not recorded. A browser drops it when a script leaves the page. */
  boolean lacksReply() {
    Exchange.Reply reply = exchange.reply();
    return method().equals("POST")
        && (reply.status() == 200 || reply.status() == 201)
        && reply.type().endsWith("json")
        && !reply.header("Content-Length").equals("0")
        && reply.text().get().isEmpty();
  }

  /** Where its reply sends the client. */
  Optional<Url> redirect() {
    String location = exchange.reply().header("Location");
    int status = exchange.reply().status();
    try {
      return location.isEmpty() || !List.of(301, 302, 303, 307, 308).contains(status)
          ? Optional.empty()
          : Optional.of(url().resolve(location));
    } catch (BadInput notHttp) {
      return Optional.of(url().resolve("/"));
    }
  }

  /** Its slots but for the Referer's, which no server depends on. */
  Stream<Slot> essential() {
    Stream<List<Slot>> fromHeaders =
        headers.entrySet().stream()
            .filter(header -> !header.getKey().equals("referer"))
            .map(header -> header.getValue().value());
    return Stream.concat(Stream.of(path, query, login, body.slots), fromHeaders)
        .flatMap(List::stream);
  }

  Stream<Slot> referer() {
    Header referer = headers.get("referer");
    return referer == null ? Stream.empty() : referer.value().stream();
  }

  Stream<Slot> slots() {
    return Stream.concat(essential(), referer());
  }

  private boolean isReplayed(String key, boolean observed) {
    if (observed && method().equals("GET") && CONDITIONAL.matcher(key).matches()) {
      wasConditional = true;
      return false;
    }
    return !TRANSPORT.matcher(key).matches()
        && !(observed && BROWSERS_OWN.matcher(key).matches())
        && !(key.equals("host")
            && exchange.request().header(key).equals(url().origin().authority()));
  }

  private Optional<List<Slot>> header(
      String name, String key, String value, Map<Origin, String> settings) {
    Matcher scheme = SCHEME.matcher(value);
    Matcher link = LINK.matcher(value);
    if (key.equals("cookie")) {
      return Optional.of(cookies(value)).filter(slots -> !slots.isEmpty());
    } else if (VALUELESS.matcher(key).matches()) {
      return Optional.of(List.of(Slot.between(value)));
    } else if (key.matches("referer|origin") && link.matches()) {
      return Optional.of(link(link, settings));
    } else if (key.endsWith("authorization") && scheme.matches()) {
      return key.equals("authorization") && isLogin(scheme)
          ? Optional.empty()
          : Optional.of(
              List.of(
                  Slot.between(scheme.group(1)), Slot.of(Kind.HEADER, "token", scheme.group(2))));
    }
    return Optional.of(List.of(Slots.value(Kind.HEADER, name, value)));
  }

  private static List<Slot> link(Matcher link, Map<Origin, String> settings) {
    List<Slot> slots = new ArrayList<>();
    slots.add(
        settings.entrySet().stream()
            .filter(server -> server.getKey().toString().equals(link.group(1)))
            .map(server -> Slot.placeholder(server.getValue()))
            .findFirst()
            .orElse(Slot.between(link.group(1))));
    if (link.group(2) != null) {
      slots.addAll(Slots.path(link.group(2)));
    }
    if (link.group(3) != null) {
      slots.add(Slot.between("?"));
      slots.addAll(Slots.pairs(Kind.QUERY, link.group(3)));
    }
    return slots;
  }

  private List<Slot> cookies(String header) {
    List<Slot> slots = new ArrayList<>();
    pairs(header)
        .filter(pair -> !jar.containsKey(pair[0]))
        .forEach(
            pair -> {
              boolean named = pair.length == 2;
              slots.add(Slot.between((slots.isEmpty() ? "" : "; ") + (named ? pair[0] + "=" : "")));
              slots.add(Slot.of(Kind.COOKIE, named ? pair[0] : "", pair[pair.length - 1]));
            });
    return slots;
  }

  private static Stream<String[]> pairs(String cookies) {
    return Stream.of(cookies.split(";", -1))
        .filter(pair -> !pair.isBlank())
        .map(pair -> pair.strip().split("=", 2));
  }

  private boolean isLogin(Matcher scheme) {
    try {
      String both = new String(Base64.getDecoder().decode(scheme.group(2)), UTF_8);
      if (scheme.group(1).strip().equalsIgnoreCase("Basic")
          && both.contains(":")
          && !both.contains("\ufffd")) {
        logIn(both);
      }
    } catch (IllegalArgumentException notBase64) {
      // It stays a header, whose value is a secret.
    }
    return !login.isEmpty();
  }

  /** A user with no password, or a token one, is an API key. */
  private void logIn(String both) {
    String[] halves = both.split(":", 2);
    String password = halves.length > 1 ? halves[1] : "";
    boolean key = password.matches("(?i)x?|x-oauth-basic|api_token");
    login.add(Slot.of(Kind.FIELD, key ? "api_key" : "user", halves[0]));
    login.add(Slot.of(Kind.FIELD, key ? "" : "password", password));
  }
}
