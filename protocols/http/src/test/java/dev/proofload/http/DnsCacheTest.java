package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.plan;
import static dev.proofload.http.HttpRuns.send;
import static dev.proofload.http.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.http.wire.DnsCache;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DnsCacheTest {
  private static final ScriptedServer.Script ANSWER =
      peer -> peer.answer(reply(200, "Connection: close", ""));

  static DnsCache everyNameIs(String... literals) {
    return new DnsCache(host -> parse(literals), System::nanoTime);
  }

  @Test
  void connectionsAreSpreadAndSkipADeadAddress() throws Exception {
    try (ScriptedServer first = new ScriptedServer(ANSWER);
        ScriptedServer second = listen("127.0.0.2", first.port())) {
      run(first, everyNameIs("127.0.0.1", "127.0.0.2"), 10);
      assertThat(first.requests).hasSize(5);
      assertThat(second.requests).hasSize(5);

      second.close();
      run(first, everyNameIs("127.0.0.2", "127.0.0.1"), 10);
      assertThat(first.requests).hasSize(15);
    }
  }

  @ParameterizedTest
  @CsvSource({"127.0.0.1, ::1", "::1, 127.0.0.1"})
  void theOtherFamilyIsAFallBack(String listening, String silent) throws Exception {
    try (ScriptedServer server = listen(listening, 0)) {
      run(server, everyNameIs(silent, listening), 4);
      assertThat(server.requests).hasSize(4);
    }
  }

  @Test
  void anIpv6LiteralKeepsItsBrackets() throws Exception {
    try (ScriptedServer server = listen("::1", 0)) {
      send("http://[::1]:" + server.port(), DEFAULTS, http -> http.get("/"));
      assertThat(server.requests.getFirst()).contains("Host: [::1]:" + server.port());
    }
  }

  @Test
  void newConnectionsFollowAChangedAddressAndLookUpsAreOffTheLoop() throws Exception {
    AtomicLong clock = new AtomicLong();
    List<String> askers = new CopyOnWriteArrayList<>();
    DnsCache moving =
        new DnsCache(
            host -> {
              askers.add(Thread.currentThread().getName());
              return parse(clock.get() == 0 ? "127.0.0.1" : "127.0.0.2");
            },
            clock::get);
    try (ScriptedServer before = new ScriptedServer(ANSWER);
        ScriptedServer after = listen("127.0.0.2", before.port())) {
      run(before, moving, 3);
      clock.set(TimeUnit.SECONDS.toNanos(2));
      run(before, moving, 2);

      assertThat(before.requests).hasSize(3);
      assertThat(after.requests).hasSize(2);
      assertThat(askers).containsExactly("proofload-dns", "proofload-dns");
    }
  }

  @Test
  void anUnknownNameIsOneKindOfError() {
    Result result =
        failingWith(
            host -> {
              throw new UnknownHostException(host);
            });
    assertThat(error(result).kind()).isEqualTo("unknown host");
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
  }

  @ParameterizedTest
  @CsvSource({
    "Too many open files, ulimit",
    "newSocketStream(..) failed with error(-24): Zu viele offene Dateien, ulimit",
    "Cannot assign requested address, ip_local_port_range"
  })
  void aShortageIsTheGeneratorsFault(String systemMessage, String fix) {
    Result result =
        failingWith(
            host -> {
              throw new UncheckedIOException(new SocketException(systemMessage));
            });
    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(result.reason()).contains(fix);
  }

  private static Result failingWith(DnsCache.Resolver resolver) {
    HttpOptions options = DEFAULTS.addresses(new DnsCache(resolver, System::nanoTime));
    return once("http://shop.test", options, http -> http.get("/").send());
  }

  private static void run(ScriptedServer server, DnsCache addresses, int times) {
    plan(1, times, user -> Http.of(user, "http://shop.test:" + server.port()).get("/").send())
        .using(DEFAULTS.addresses(addresses))
        .require("errors < 0.001%")
        .run()
        .assertPassed();
  }

  private static ScriptedServer listen(String address, int port) {
    try {
      return new ScriptedServer(address, port, ANSWER);
    } catch (IOException e) {
      return Assumptions.abort("This machine has no loopback address " + address);
    }
  }

  private static InetAddress[] parse(String... literals) throws UnknownHostException {
    InetAddress[] all = new InetAddress[literals.length];
    for (int i = 0; i < all.length; i++) {
      all[i] = InetAddress.getByName(literals[i]);
    }
    return all;
  }
}
