package dev.proofload.importers.draft;

import dev.proofload.BadInput;
import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Hosts;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which exchanges belong in the plan, and why the others do not. */
final class RequestSelection {
  private static final Pattern ASSET_TYPE =
      Pattern.compile(
          "(image|font|audio|video)/.*|text/css|.*(java|ecma)script|.*(font-.*|fontobject|wasm|manifest\\+json)");
  private static final Pattern ASSET_PATH =
      Pattern.compile(
          "(?i).*\\.(css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|bmp|woff2?|[ot]tf|eot|mp[34]|webm|wasm|webmanifest)");
  private static final Pattern ASSET_USE =
      Pattern.compile("image|style|script|font|audio|video|manifest");

  private static final Pattern WORD = Pattern.compile("[\\w%+=-]{8,}");
  private static final Pattern DATA_TYPE = Pattern.compile("text/html|application/json");

  private enum Reason {
    THIRD_PARTY("to other hosts (--keep HOST, or --keep third-party)"),
    ASSET("for static assets (--keep assets)"),
    CACHED("that the browser's cache or a service worker answered (--keep cached)"),
    STREAM("for WebSockets and event streams, whose steps you must write"),
    UNANSWERED("that got no reply");

    private final String description;

    Reason(String description) {
      this.description = description;
    }
  }

  final Origin base;
  final List<RecordedExchange> kept = new ArrayList<>();
  private final Map<Reason, List<RecordedExchange>> excluded = new EnumMap<>(Reason.class);
  private final Map<Origin, String> sites = new HashMap<>();
  private final RequestFilter filter;
  private final boolean hasReplies;

  RequestSelection(Recording recording, List<RecordedExchange> all, RequestFilter filter) {
    this.filter = filter;
    if (all.isEmpty()) {
      throw new BadInput(
          Text.plain(
              "There is no HTTP request in " + recording.source() + ", so no plan was written."));
    }
    hasReplies = all.stream().anyMatch(exchange -> exchange.response().status() > 0);
    Map<Origin, Long> scores = SiteScorer.scores(all, this::site);
    Stream.concat(Stream.of(filter.site()), filter.also().stream())
        .filter(name -> !name.isEmpty() && !RequestFilter.KEYWORDS.contains(name))
        .filter(name -> scores.keySet().stream().noneMatch(origin -> Hosts.matches(name, origin)))
        .forEach(
            name ->
                recording.note(
                    "No request went to '%s'.%s"
                        .formatted(name, Text.suggestion(name, RequestFilter.KEYWORDS))));
    if (scores.keySet().stream().anyMatch(origin -> Hosts.matches(filter.site(), origin))) {
      scores.keySet().removeIf(origin -> !Hosts.matches(filter.site(), origin));
    }
    base = Collections.max(scores.entrySet(), Map.Entry.comparingByValue()).getKey();
    for (RecordedExchange exchange : all) {
      Optional<Reason> reason = recording.captured() ? reason(exchange) : Optional.empty();
      reason
          .map(why -> excluded.computeIfAbsent(why, none -> new ArrayList<>()))
          .orElse(kept)
          .add(exchange);
    }
    if (kept.isEmpty()) {
      throw new BadInput(
          Text.plain(
              "Nothing in %s is left for a plan. Left out: %s."
                  .formatted(recording.source(), String.join("; ", exclusionLines()))));
    }
  }

  /** A line for each reason. */
  List<String> exclusionLines() {
    List<String> lines = new ArrayList<>();
    excluded.forEach(
        (reason, exchanges) -> {
          List<String> names =
              exchanges.stream()
                  .map(one -> reason == Reason.THIRD_PARTY ? origin(one).authority() : shown(one))
                  .distinct()
                  .toList();
          lines.add(
              "%s %s: %s"
                  .formatted(
                      Numbers.count(exchanges.size(), "request"),
                      reason.description,
                      Text.list(names)));
        });
    return lines;
  }

  /** The list goes into the plan, so it has nothing random, which may be a secret. */
  private String shown(RecordedExchange exchange) {
    return WORD.matcher(Hosts.maskedUrl(exchange.request().url()).replace(base + "/", "/"))
        .replaceAll(word -> ValueHeuristics.isRandom(word.group()) ? "…" : "$0");
  }

  static boolean isAsset(RecordedExchange exchange) {
    String type = exchange.response().type();
    boolean data = exchange.response().status() < 300 && DATA_TYPE.matcher(type).matches();
    String path = exchange.request().url().path();
    return exchange.request().method().equals("GET")
        && (ASSET_TYPE.matcher(type).matches()
            || ASSET_USE.matcher(exchange.request().header("Sec-Fetch-Dest")).matches()
            || (ASSET_PATH.matcher(path).matches()
                && (!data || path.endsWith(".map") || path.endsWith(".ico"))));
  }

  private Optional<Reason> reason(RecordedExchange exchange) {
    RecordedExchange.Response reply = exchange.response();
    if (!filter.keepsHost(origin(exchange)) && !site(origin(exchange)).equals(site(base))) {
      return Optional.of(Reason.THIRD_PARTY);
    } else if (reply.status() == 101
        || reply.type().equals("text/event-stream")
        || exchange.request().header("Upgrade").equalsIgnoreCase("websocket")) {
      return Optional.of(Reason.STREAM);
    } else if (isAsset(exchange)) {
      // A new visitor has no cache, so keeping assets also keeps the cached ones.
      return filter.keeps("assets") ? Optional.empty() : Optional.of(Reason.ASSET);
    } else if (reply.cached() && !filter.keeps("cached")) {
      return Optional.of(Reason.CACHED);
    }
    return Optional.of(Reason.UNANSWERED)
        .filter(why -> hasReplies && reply.status() == 0 && !filter.keeps("all"));
  }

  private String site(Origin origin) {
    return sites.computeIfAbsent(origin, Hosts::site);
  }

  private static Origin origin(RecordedExchange exchange) {
    return exchange.request().url().origin();
  }
}
