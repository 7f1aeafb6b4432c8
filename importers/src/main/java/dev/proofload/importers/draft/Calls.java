package dev.proofload.importers.draft;

import dev.proofload.http.message.CookieJar;
import dev.proofload.http.message.Message;
import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Exchange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plays exchanges through as the plan's client will: with its cookie jar, following redirects. */
final class Calls {
  /** A request that comes later than this was not the browser following a redirect. */
  private static final Duration PROMPTLY = Duration.ofSeconds(10);

  private static final int MOST_FOLLOWED = 10;

  private record Awaited(Call from, int hops) {}

  private Calls() {}

  static List<Call> of(List<Exchange> exchanges, boolean observed, Map<Origin, String> settings) {
    List<Call> calls = new ArrayList<>();
    CookieJar jar = new CookieJar();
    Map<String, Awaited> awaited = new HashMap<>();
    for (Exchange exchange : exchanges) {
      Call call = new Call(exchange, observed, jar, settings);
      calls.add(call);
      exchange.cookiesSet().forEach(line -> jar.store(line, call.url(), 0));
      Awaited by = awaited.remove(call.method() + " " + call.url());
      boolean follows =
          by != null
              && by.hops() < MOST_FOLLOWED
              && exchange.started().isBefore(by.from().exchange.ended().plus(PROMPTLY));
      if (by != null && follows) {
        call.previous = by.from();
        by.from().next = call;
      }
      int hops = by != null && follows ? by.hops() + 1 : 0;
      String method =
          Message.becomesGet(call.method(), exchange.reply().status()) ? "GET" : call.method();
      call.redirect().ifPresent(to -> awaited.put(method + " " + to, new Awaited(call, hops)));
    }
    calls.stream().filter(call -> call.next == null).forEach(Call::stopHere);
    return calls;
  }
}
