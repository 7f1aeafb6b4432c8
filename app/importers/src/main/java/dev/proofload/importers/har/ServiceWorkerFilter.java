package dev.proofload.importers.har;

import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A browser lists a request that a service worker passes on twice: as the page made it, and as the
 * worker sent it. Only the second reached the server.
 */
final class ServiceWorkerFilter {
  /** A worker may preload just before the page's request, or refresh its cache just after it. */
  private static final Duration TIME_TOLERANCE = Duration.ofSeconds(1);

  private final Set<RecordedExchange> answered = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Marks a request of the page that the worker answered. */
  void answered(RecordedExchange exchange) {
    answered.add(exchange);
  }

  /** Merges each such pair into one exchange. The exchanges must be in order of time. */
  List<RecordedExchange> withoutDuplicates(List<RecordedExchange> all) {
    Map<String, Deque<RecordedExchange>> sent = new HashMap<>();
    all.stream()
        .filter(exchange -> !answered.contains(exchange))
        .forEach(one -> sent.computeIfAbsent(key(one), key -> new ArrayDeque<>()).add(one));
    IdentityHashMap<RecordedExchange, RecordedExchange> pageOf = new IdentityHashMap<>();
    Set<RecordedExchange> duplicates = Collections.newSetFromMap(new IdentityHashMap<>());
    for (RecordedExchange page : all.stream().filter(answered::contains).toList()) {
      Deque<RecordedExchange> same = sent.getOrDefault(key(page), new ArrayDeque<>());
      while (!same.isEmpty() && isOverBefore(same.getFirst(), page)) {
        same.removeFirst();
      }
      if (!same.isEmpty()
          && same.getFirst().started().isBefore(page.ended().plus(TIME_TOLERANCE))) {
        pageOf.put(same.removeFirst(), page);
        duplicates.add(page);
      }
    }
    return all.stream()
        .filter(one -> !duplicates.contains(one))
        .map(one -> pageOf.containsKey(one) ? merged(pageOf.getOrDefault(one, one), one) : one)
        .toList();
  }

  private static boolean isOverBefore(RecordedExchange sent, RecordedExchange page) {
    return sent.started().isBefore(page.started().minus(TIME_TOLERANCE))
        || (sent.started().isBefore(page.started()) && !sent.ended().isAfter(page.started()));
  }

  /** The worker's entry has the real headers, but may lack the bodies that streamed through it. */
  private static RecordedExchange merged(RecordedExchange page, RecordedExchange sent) {
    RecordedExchange.Request request = sent.request();
    RecordedExchange.Response reply = sent.response();
    if (request.body().equals(Payload.NONE) && !page.request().body().equals(Payload.NONE)) {
      String type = page.request().header("Content-Type");
      request =
          new RecordedExchange.Request(
              request.method(),
              request.url(),
              type.isEmpty()
                  ? request.headers()
                  : request.headers().plusIfAbsent("Content-Type", type),
              page.request().body());
    }
    if (reply.status() == 0) {
      reply = page.response();
    } else if (reply.status() == page.response().status() && reply.text().get().isEmpty()) {
      reply =
          new RecordedExchange.Response(
              reply.status(), reply.headers(), page.response().text(), reply.cached());
    }
    return new RecordedExchange(sent.started(), sent.ended(), request, reply);
  }

  private static String key(RecordedExchange exchange) {
    return exchange.request().method() + " " + exchange.request().url();
  }
}
