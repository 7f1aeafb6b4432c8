package dev.proofload.importers.draft;

import dev.proofload.BadInput;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.Url;
import dev.proofload.importers.traffic.RecordedExchange;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Works out which server a person visited, as opposed to those that its pages embed or call. */
final class SiteScorer {
  /** A page that a person opened says more about which site is meant than any number of beacons. */
  private static final int PAGE_WEIGHT = 1000;

  /** A document that loads this soon after another was not opened by a person. */
  private static final Duration MAX_AUTO_LOAD_DELAY = Duration.ofSeconds(1);

  private final Function<Origin, String> sites;
  private final Set<String> seen = new HashSet<>();
  private final Set<String> opened = new HashSet<>();

  /**
   * The sites that were shown in another site's frame, and when the latest such frame had loaded.
   */
  private final Map<String, Instant> framed = new HashMap<>();

  private Instant pageLoaded = Instant.MIN;

  private SiteScorer(Function<Origin, String> sites) {
    this.sites = sites;
  }

  /**
   * Scores each server, in order of appearance. The highest score marks the one that was visited.
   */
  static Map<Origin, Long> scores(List<RecordedExchange> all, Function<Origin, String> sites) {
    SiteScorer scorer = new SiteScorer(sites);
    Map<Origin, Long> scores = new LinkedHashMap<>();
    all.forEach(one -> scores.merge(one.request().url().origin(), scorer.weigh(one), Long::sum));
    scorer.framed.keySet().removeAll(scorer.opened);
    scores.replaceAll(
        (origin, score) -> scorer.framed.containsKey(sites.apply(origin)) ? 0 : score);
    return scores;
  }

  private long weigh(RecordedExchange exchange) {
    String site = sites.apply(exchange.request().url().origin());
    seen.add(site);
    if (RequestSelection.isAsset(exchange)) {
      return 0;
    } else if (!isDocument(exchange) || !exchange.response().header("Location").isEmpty()) {
      return 1;
    } else if (isForeignFrame(exchange, site)) {
      framed.put(site, exchange.ended());
      return 1;
    } else if (destination(exchange).endsWith("frame")) {
      return 1;
    }
    opened.add(site);
    pageLoaded = exchange.ended();
    return PAGE_WEIGHT;
  }

  /**
   * Falls back on the response's type, since a request served from the browser's cache is recorded
   * with few headers or none.
   */
  private static boolean isDocument(RecordedExchange exchange) {
    String accept = exchange.request().header("Accept");
    return destination(exchange).matches("|document|i?frame")
        && (accept.isEmpty() ? exchange.response().type() : accept).startsWith("text/html");
  }

  /**
   * The Sec-Fetch-Dest header. Browsers send it only over HTTPS, and it is lost when a service
   * worker forwards the request.
   */
  private static String destination(RecordedExchange exchange) {
    String destination = exchange.request().header("Sec-Fetch-Dest");
    return destination.equals("empty")
            && exchange.request().header("Sec-Fetch-Mode").matches("navigate|same-origin")
        ? ""
        : destination;
  }

  private boolean isForeignFrame(RecordedExchange exchange, String site) {
    Optional<String> parent = referrer(exchange).map(sites).filter(other -> !other.equals(site));
    if (!destination(exchange).isEmpty()) {
      return destination(exchange).endsWith("frame")
          && (parent.isPresent()
              || exchange.request().header("Sec-Fetch-Site").equals("cross-site"));
    }
    Instant earlier = exchange.started().minus(MAX_AUTO_LOAD_DELAY);
    return !opened.contains(site)
        && (parent.filter(seen::contains).isPresent()
            || earlier.isBefore(pageLoaded)
            || earlier.isBefore(framed.getOrDefault(site, Instant.MIN)));
  }

  private static Optional<Origin> referrer(RecordedExchange exchange) {
    try {
      return Optional.of(exchange.request().header("Referer"))
          .filter(link -> link.startsWith("http"))
          .map(link -> Url.parse(link).origin());
    } catch (BadInput malformed) {
      return Optional.empty();
    }
  }
}
