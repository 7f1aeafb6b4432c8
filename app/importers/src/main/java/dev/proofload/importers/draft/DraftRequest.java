package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.http.message.CookieJar;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import dev.proofload.importers.draft.ValueSlot.Kind;
import dev.proofload.importers.traffic.RecordedExchange;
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

/**
 * A recorded exchange that is being turned into a step: its request split into slots, and what to
 * save and expect from its response.
 */
final class DraftRequest {
  private static final Pattern TRANSPORT_HEADERS =
      Pattern.compile("content-length|transfer-encoding|proxy-.*|upgrade|http2-settings|expect");
  private static final Pattern BROWSER_HEADERS =
      Pattern.compile("host|connection|keep-alive|te|alt-used");
  private static final Pattern CONSTANT_HEADERS =
      Pattern.compile(
          "user-agent|accept.*|sec-.*|content-.*|cache-control|access-control-.*|host|authority");
  private static final Pattern CONDITIONAL_HEADERS =
      Pattern.compile("if-none-match|if-modified-since");
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][\\w-]{1,30} +)(\\S.*)");
  private static final Pattern LINK = Pattern.compile("(https?://[^/?#@]+)(/[^?]*)?(?:\\?(.*))?");

  /** A header, with its name in the original case. */
  record Header(String name, List<ValueSlot> value) {}

  final RecordedExchange exchange;
  final List<ValueSlot> path;
  final List<ValueSlot> query;
  final DraftBody body;

  /** By their names in lower case. */
  final Map<String, Header> headers = new LinkedHashMap<>();

  /** The user and the password of basic authentication, or nothing. */
  final List<ValueSlot> login = new ArrayList<>();

  /** The cookies that the plan's jar will hold at this point, by name. */
  final Map<String, String> jarCookies = new LinkedHashMap<>();

  final Map<String, Object> saves = new LinkedHashMap<>();

  /** The request whose redirect led here, if the plan follows that redirect automatically. */
  @Nullable DraftRequest previous;

  /** The request that this one's redirect leads to, if the plan follows it automatically. */
  @Nullable DraftRequest next;

  boolean wasConditional;

  /** Whether the plan expects the 4xx that this step ended with. */
  boolean expectsError;

  /**
   * Takes a request apart.
   *
   * @param settings the names of the settings that hold the plan's servers
   */
  DraftRequest(
      RecordedExchange exchange,
      boolean observed,
      CookieJar cookies,
      Map<Origin, String> settings) {
    this.exchange = exchange;
    RecordedExchange.Request request = exchange.request();
    path = SlotParser.path(url().path());
    query = url().query().isEmpty() ? List.of() : SlotParser.pairs(Kind.QUERY, url().query());
    body = new DraftBody(request.body(), request.header("Content-Type"));
    pairs(cookies.header(url(), 0))
        .forEach(pair -> jarCookies.putIfAbsent(pair[0], pair[pair.length - 1]));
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
    if (!url().userInfo().isEmpty() && !seen.contains("authorization")) {
      logIn(url().userInfo());
    }
  }

  Url url() {
    return exchange.request().url();
  }

  String method() {
    return exchange.request().method();
  }

  /** The first request of this one's redirect chain, which is the one that becomes a step. */
  DraftRequest first() {
    DraftRequest first = this;
    while (first.previous != null) {
      first = first.previous;
    }
    return first;
  }

  DraftRequest last() {
    DraftRequest last = this;
    while (last.next != null) {
      last = last.next;
    }
    return last;
  }

  /**
   * Makes the plan see this request's own response. A step follows all of its redirects or none, so
   * if that response is a redirect, each request that led here becomes a step too.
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
    RecordedExchange.Response reply = exchange.response();
    return method().equals("POST")
        && (reply.status() == 200 || reply.status() == 201)
        && reply.type().endsWith("json")
        && !reply.header("Content-Length").equals("0")
        && reply.text().get().isEmpty();
  }

  /** The URL that its response redirects to. */
  Optional<Url> redirect() {
    String location = exchange.response().header("Location");
    int status = exchange.response().status();
    try {
      return location.isEmpty() || !List.of(301, 302, 303, 307, 308).contains(status)
          ? Optional.empty()
          : Optional.of(url().resolve(location));
    } catch (BadInput notHttp) {
      return Optional.of(url().resolve("/"));
    }
  }

  /** All slots except the Referer's, which no server depends on. */
  Stream<ValueSlot> slotsExceptReferer() {
    Stream<List<ValueSlot>> fromHeaders =
        headers.entrySet().stream()
            .filter(header -> !header.getKey().equals("referer"))
            .map(header -> header.getValue().value());
    return Stream.concat(Stream.of(path, query, login, body.slots), fromHeaders)
        .flatMap(List::stream);
  }

  Stream<ValueSlot> referer() {
    Header referer = headers.get("referer");
    return referer == null ? Stream.empty() : referer.value().stream();
  }

  Stream<ValueSlot> slots() {
    return Stream.concat(slotsExceptReferer(), referer());
  }

  private boolean isReplayed(String key, boolean observed) {
    if (observed && method().equals("GET") && CONDITIONAL_HEADERS.matcher(key).matches()) {
      wasConditional = true;
      return false;
    }
    return !TRANSPORT_HEADERS.matcher(key).matches()
        && !(observed && BROWSER_HEADERS.matcher(key).matches())
        && !(key.equals("host")
            && exchange.request().header(key).equals(url().origin().authority()));
  }

  private Optional<List<ValueSlot>> header(
      String name, String key, String value, Map<Origin, String> settings) {
    Matcher scheme = SCHEME.matcher(value);
    Matcher link = LINK.matcher(value);
    if (key.equals("cookie")) {
      return Optional.of(cookies(value)).filter(slots -> !slots.isEmpty());
    } else if (CONSTANT_HEADERS.matcher(key).matches()) {
      return Optional.of(List.of(ValueSlot.separator(value)));
    } else if (key.matches("referer|origin") && link.matches()) {
      return Optional.of(link(link, settings));
    } else if (key.endsWith("authorization") && scheme.matches()) {
      return key.equals("authorization") && isLogin(scheme)
          ? Optional.empty()
          : Optional.of(
              List.of(
                  ValueSlot.separator(scheme.group(1)),
                  ValueSlot.of(Kind.HEADER, "token", scheme.group(2))));
    }
    return Optional.of(List.of(SlotParser.value(Kind.HEADER, name, value)));
  }

  private static List<ValueSlot> link(Matcher link, Map<Origin, String> settings) {
    List<ValueSlot> slots = new ArrayList<>();
    slots.add(
        settings.entrySet().stream()
            .filter(server -> server.getKey().toString().equals(link.group(1)))
            .map(server -> ValueSlot.placeholder(server.getValue()))
            .findFirst()
            .orElse(ValueSlot.separator(link.group(1))));
    if (link.group(2) != null) {
      slots.addAll(SlotParser.path(link.group(2)));
    }
    if (link.group(3) != null) {
      slots.add(ValueSlot.separator("?"));
      slots.addAll(SlotParser.pairs(Kind.QUERY, link.group(3)));
    }
    return slots;
  }

  private List<ValueSlot> cookies(String header) {
    List<ValueSlot> slots = new ArrayList<>();
    pairs(header)
        .filter(pair -> !jarCookies.containsKey(pair[0]))
        .forEach(
            pair -> {
              boolean named = pair.length == 2;
              slots.add(
                  ValueSlot.separator(
                      (slots.isEmpty() ? "" : "; ") + (named ? pair[0] + "=" : "")));
              slots.add(ValueSlot.of(Kind.COOKIE, named ? pair[0] : "", pair[pair.length - 1]));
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

  /**
   * Reads {@code user:password}. If the password is empty or a dummy such as "x", the user is an
   * API key.
   */
  private void logIn(String both) {
    String[] halves = both.split(":", 2);
    String password = halves.length > 1 ? halves[1] : "";
    boolean key = password.matches("(?i)x?|x-oauth-basic|api_token");
    login.add(ValueSlot.of(Kind.FIELD, key ? "api_key" : "user", halves[0]));
    login.add(ValueSlot.of(Kind.FIELD, key ? "" : "password", password));
  }
}
