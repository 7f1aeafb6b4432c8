package dev.proofload.importers.har;

import dev.proofload.importers.traffic.Exchange;
import dev.proofload.importers.traffic.Payload;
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
final class ServiceWorker {
  /** A worker may preload just before the page's request, or refresh its cache just after it. */
  private static final Duration SLACK = Duration.ofSeconds(1);

  private final Set<Exchange> answered = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Marks a request of the page that the worker answered. */
  void answered(Exchange exchange) {
    answered.add(exchange);
  }

  /** The exchanges, which come in order of time, with each such pair made one. */
  List<Exchange> withoutDuplicates(List<Exchange> all) {
    Map<String, Deque<Exchange>> sent = new HashMap<>();
    all.stream()
        .filter(exchange -> !answered.contains(exchange))
        .forEach(one -> sent.computeIfAbsent(key(one), key -> new ArrayDeque<>()).add(one));
    IdentityHashMap<Exchange, Exchange> pageOf = new IdentityHashMap<>();
    Set<Exchange> duplicates = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Exchange page : all.stream().filter(answered::contains).toList()) {
      Deque<Exchange> same = sent.getOrDefault(key(page), new ArrayDeque<>());
      while (!same.isEmpty() && isOverBefore(same.getFirst(), page)) {
        same.removeFirst();
      }
      if (!same.isEmpty() && same.getFirst().started().isBefore(page.ended().plus(SLACK))) {
        pageOf.put(same.removeFirst(), page);
        duplicates.add(page);
      }
    }
    return all.stream()
        .filter(one -> !duplicates.contains(one))
        .map(one -> pageOf.containsKey(one) ? merged(pageOf.getOrDefault(one, one), one) : one)
        .toList();
  }

  private static boolean isOverBefore(Exchange sent, Exchange page) {
    return sent.started().isBefore(page.started().minus(SLACK))
        || (sent.started().isBefore(page.started()) && !sent.ended().isAfter(page.started()));
  }

  /** The worker's entry has the real headers, but may lack the bodies that streamed through it. */
  private static Exchange merged(Exchange page, Exchange sent) {
    Exchange.Request request = sent.request();
    Exchange.Reply reply = sent.reply();
    if (request.body().equals(Payload.NONE) && !page.request().body().equals(Payload.NONE)) {
      String type = page.request().header("Content-Type");
      request =
          new Exchange.Request(
              request.method(),
              request.url(),
              type.isEmpty() ? request.headers() : request.headers().orElse("Content-Type", type),
              page.request().body());
    }
    if (reply.status() == 0) {
      reply = page.reply();
    } else if (reply.status() == page.reply().status() && reply.text().get().isEmpty()) {
      reply =
          new Exchange.Reply(reply.status(), reply.headers(), page.reply().text(), reply.cached());
    }
    return new Exchange(sent.started(), sent.ended(), request, reply);
  }

  private static String key(Exchange exchange) {
    return exchange.request().method() + " " + exchange.request().url();
  }
}
