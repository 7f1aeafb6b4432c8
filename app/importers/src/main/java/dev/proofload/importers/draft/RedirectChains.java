package dev.proofload.importers.draft;

import dev.proofload.http.message.CookieJar;
import dev.proofload.http.message.Origin;
import dev.proofload.http.message.WireRequest;
import dev.proofload.importers.traffic.RecordedExchange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Links exchanges into redirect chains, by simulating the plan's client and its cookie jar. */
final class RedirectChains {
  /** A request that comes later than this was not the browser following a redirect. */
  private static final Duration MAX_REDIRECT_DELAY = Duration.ofSeconds(10);

  private static final int MAX_REDIRECTS = 10;

  private record PendingRedirect(DraftRequest from, int hops) {}

  private RedirectChains() {}

  static List<DraftRequest> of(
      List<RecordedExchange> exchanges, boolean observed, Map<Origin, String> settings) {
    List<DraftRequest> calls = new ArrayList<>();
    CookieJar jar = new CookieJar();
    Map<String, PendingRedirect> awaited = new HashMap<>();
    for (RecordedExchange exchange : exchanges) {
      DraftRequest call = new DraftRequest(exchange, observed, jar, settings);
      calls.add(call);
      exchange.cookiesSet().forEach(line -> jar.store(line, call.url(), 0));
      PendingRedirect by = awaited.remove(call.method() + " " + call.url());
      boolean follows =
          by != null
              && by.hops() < MAX_REDIRECTS
              && exchange.started().isBefore(by.from().exchange.ended().plus(MAX_REDIRECT_DELAY));
      if (by != null && follows) {
        call.previous = by.from();
        by.from().next = call;
      }
      int hops = by != null && follows ? by.hops() + 1 : 0;
      String method =
          WireRequest.becomesGet(call.method(), exchange.response().status())
              ? "GET"
              : call.method();
      call.redirect()
          .ifPresent(to -> awaited.put(method + " " + to, new PendingRedirect(call, hops)));
    }
    calls.stream().filter(call -> call.next == null).forEach(DraftRequest::stopHere);
    return calls;
  }
}
