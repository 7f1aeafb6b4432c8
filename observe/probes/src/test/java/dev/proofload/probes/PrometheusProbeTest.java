package dev.proofload.probes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.proofload.Probe;
import dev.proofload.metrics.Event;
import dev.proofload.spi.ProbeReading;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrometheusProbeTest {
  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final double now = System.currentTimeMillis() / 1e3;
  private volatile String page = "process_open_fds 7\n";

  /** Serves the page, or with a location redirects all but {@code /metrics} there. */
  private String serve(String location) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          boolean login = exchange.getRequestHeaders().containsKey("Authorization");
          requests.add(path + (login ? " with login" : ""));
          exchange.getResponseHeaders().add("Location", location);
          exchange.getResponseHeaders().add("Connection", "close");
          exchange.sendResponseHeaders(path.equals("/metrics") ? 200 : 307, 0);
          exchange.getResponseBody().write(page.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  private Probe.Sampler open(String first, String options) throws Exception {
    page = first;
    return Probes.of("http://" + serve("") + "/metrics" + options).open();
  }

  private ProbeReading read(Probe.Sampler sampler, String next) throws Exception {
    page = next;
    ProbeReading reading = new ProbeReading();
    sampler.sample(reading);
    return reading;
  }

  private String worker(double startsIn, double cpu, int descriptors) {
    return String.format(
        Locale.ROOT,
        "process_start_time_seconds %f\nprocess_cpu_seconds_total %f\nprocess_open_fds %d\n",
        now + startsIn,
        cpu,
        descriptors);
  }

  @Test
  void theDeclaredTypeDecidesWhatIsARate() throws Exception {
    String metrics =
        """
        # TYPE sessions_total gauge
        sessions_total 5
        # TYPE queue_count gauge
        queue_count 6
        # TYPE held_sum gauge
        held_sum 7
        # TYPE wait summary
        wait_count 8
        # TYPE jobs counter
        jobs 9
        plain_total 10
        """;
    Probe.Sampler sampler =
        open(metrics, "#sessions_total,queue_count,held_sum,wait_count,jobs,plain_total");

    assertThat(read(sampler, metrics).gauges())
        .containsOnlyKeys(
            "sessions_total", "queue_count", "held_sum", "wait_count/s", "jobs/s", "plain_total/s")
        .containsEntry("sessions_total", 5.0);
  }

  @ParameterizedTest
  @CsvSource({
    "ZGC Young Generation, 5e8, ZGC Old Generation, 5e8",
    "G1 Eden Space, -1, G1 Old Gen, 5e8",
    "Eden Space, 2e8, Tenured Gen, 3e8"
  })
  void theLimitIsTheHeapsOwn(String young, String youngMost, String old, String oldMost)
      throws Exception {
    String metrics =
        """
        jvm_gc_live_data_size_bytes 1e8
        jvm_memory_max_bytes{area="heap",id="%s"} %s
        jvm_memory_max_bytes{area="heap",id="%s"} %s
        jvm_memory_max_bytes{area="nonheap",id="Compressed Class Space"} 1e9
        """
            .formatted(young, youngMost, old, oldMost);

    assertThat(read(open(metrics, ""), metrics).gauges())
        .containsEntry("heap_after_gc_mb.limit", 500.0);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.01, 3, 5000})
  void workersThatTakeTurnsAreNoRestartAndTheHighestCounts(double apart) throws Exception {
    Probe.Sampler sampler = open(worker(-20_000, 500, 10), "");
    for (int i = 1; i < 100; i++) {
      int worker = i % 3;
      ProbeReading reading =
          read(
              sampler,
              worker(-20_000 + worker * apart, 500 - 200 * worker + i, worker == 1 ? 20 + i : 10));

      assertThat(reading.events()).isEmpty();
      assertThat(reading.gauges().get("descriptors")).isGreaterThanOrEqualTo(18.0 + i);
    }
  }

  @Test
  void oneMoreWorkerIsNoRestartAndTheReplacementOfAllIsOne() throws Exception {
    Probe.Sampler sampler = open(worker(-900, 50, 10), "");
    List<Event> events = new ArrayList<>();
    for (int i = 1; i < 30; i++) {
      events.addAll(
          read(sampler, worker(List.of(-900, -800, 600).get(i % 3), 50 + i, 10)).events());
    }
    assertThat(events).isEmpty();

    for (int i = 0; i < 30; i++) {
      events.addAll(read(sampler, worker(700 + i % 2 * 5, i, 10)).events());
    }
    assertThat(events).map(Event::kind).containsExactly(Event.Kind.RESTART);
  }

  @Test
  void redirectsAreFollowedAndTheLoginStaysWithItsServer() throws Exception {
    String second = serve("/metrics");
    String first = serve("http://" + second + "/moved");

    Probes.of("http://ann:pw@" + second + "/old").open();
    assertThat(requests).containsExactly("/old with login", "/metrics with login");
    requests.clear();
    assertThat(read(Probes.of("http://ann:pw@" + first + "/old").open(), page).gauges())
        .containsEntry("descriptors", 7.0);
    assertThat(requests).startsWith("/old with login", "/moved", "/metrics");
  }

  @ParameterizedTest
  @CsvSource({"/again, over 5 times", "mailto:ann, no HTTP address", "'/a b', no HTTP address"})
  void aRedirectThatLeadsNowhereIsNamed(String location, String message) throws IOException {
    Probe probe = Probes.of("http://" + serve(location) + "/old");

    assertThatThrownBy(probe::open).hasMessageContaining(message);
  }

  @Test
  void aHostMayHaveAnUnderscore() throws IOException {
    assertThat(ProbeAddress.of("http://ann:pw@shop_app_1:9090/metrics").uri().toURL())
        .matches(url -> url.getHost().equals("shop_app_1") && url.getPort() == 9090);
    assertThat(Probes.of("jmx://shop_app_1:9010").name()).isEqualTo("jmx://shop_app_1:9010");
    assertThat(AgentAddress.of("agent://shop_app_1:7").toString())
        .isEqualTo("agent://shop_app_1:7");
  }
}
