package dev.proofload.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Probe;
import dev.proofload.figures.GaugeKey;
import dev.proofload.figures.Reading;
import dev.proofload.spi.Secrets;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A Prometheus endpoint: the process metrics that the usual client libraries give, and those named
 * after {@code #}.
 */
record PrometheusProbe(Address address) implements Probe {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MOST_BYTES = 32 << 20;
  private static final String HEAP = "area=\"heap\"";

  /** Start times are worked out from the uptime, so they wobble. */
  private static final double WOBBLE_SECONDS = 2;

  private static final double SHORTEST_LIFE_SECONDS = 0.1;

  @Override
  public String name() {
    return address.name();
  }

  @Override
  public Secrets secrets() {
    return address;
  }

  @Override
  public Sampler open() throws IOException {
    Exposition page = fetch();
    for (String metric : address.options()) {
      if (!page.names().contains(metric)) {
        throw new BadInput(
            "%s has no metric '%s'.%s"
                .formatted(name(), metric, Text.suggestion(metric, page.names())));
      }
    }
    Scraper scraper = new Scraper();
    Reading trial = new Reading();
    scraper.read(page, trial);
    if (trial.gauges().isEmpty() && address.options().isEmpty()) {
      throw new BadInput(
          page.names().isEmpty()
              ? "%s gives no Prometheus metrics. Its path is often /metrics.".formatted(name())
              : "%s has none of the usual process metrics. Name those to watch, as in %<s#%s."
                  .formatted(name(), page.names().stream().sorted().findFirst().orElseThrow()));
    }
    return into -> scraper.read(fetch(), into);
  }

  private Exposition fetch() throws IOException {
    HttpURLConnection request = (HttpURLConnection) address.uri().toURL().openConnection();
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    request.setInstanceFollowRedirects(false);
    request.setRequestProperty("Accept", "text/plain;version=0.0.4");
    if (!address.user().isEmpty()) {
      byte[] login = (address.user() + ":" + address.password()).getBytes(UTF_8);
      request.setRequestProperty(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    }
    int status = request.getResponseCode();
    if (status != 200) {
      request.disconnect();
      throw new IOException("it answered HTTP " + status);
    }
    try (InputStream body = request.getInputStream()) {
      byte[] page = body.readNBytes(MOST_BYTES + 1);
      if (page.length > MOST_BYTES) {
        throw new IOException("its page is over " + (MOST_BYTES >> 20) + " MB");
      }
      return new Exposition(new String(page, UTF_8));
    }
  }

  /** What must be remembered from one page to the next. */
  private final class Scraper {
    private final CpuMeter cpu = new CpuMeter();
    private Map<String, Double> counts = Map.of();
    private long since;
    private double started = Double.NaN;
    private double cpuSeconds = Double.NaN;
    private long firstSeen = System.nanoTime();
    private long lastSeen = firstSeen;

    void read(Exposition page, Reading into) {
      into.gauge(GaugeKey.MEMORY, page.sum("process_resident_memory_bytes") / 1e6);
      double heap = page.sumWith(HEAP, "jvm_memory_used_bytes", "jvm_memory_bytes_used");
      double other = page.sum("go_memstats_heap_alloc_bytes", "nodejs_heap_size_used_bytes");
      double most = page.sumWith(HEAP, "jvm_memory_max_bytes", "jvm_memory_bytes_max") / 1e6;
      into.gauge(GaugeKey.HEAP, (Double.isNaN(heap) ? other : heap) / 1e6);
      into.limit(GaugeKey.HEAP, most);
      double live =
          page.sum(
              "jvm_gc_live_data_size_bytes",
              "jvm_memory_pool_collection_used_bytes",
              "go_gc_heap_live_bytes");
      if (live > 0) {
        into.gauge(GaugeKey.LIVE_HEAP, live / 1e6);
        into.limit(GaugeKey.LIVE_HEAP, most);
      }
      into.gauge(
          GaugeKey.THREADS,
          page.sum(
              "jvm_threads_live_threads",
              "jvm_threads_current",
              "go_goroutines",
              "process_threads"));
      into.gauge(GaugeKey.DESCRIPTORS, page.sum("process_open_fds", "process_files_open_files"));
      into.limit(GaugeKey.DESCRIPTORS, page.sum("process_max_fds", "process_files_max_files"));
      life(page, into);
      named(page, address.options(), into);
    }

    private void life(Exposition page, Reading into) {
      double used = page.sum("process_cpu_seconds_total");
      used = Double.isNaN(used) ? page.sum("process_cpu_time_ns_total") / 1e9 : used;
      double start = page.sum("process_start_time_seconds");
      // A successor starts later by at least the time for which this one was watched.
      double watched = (lastSeen - firstSeen) / 1e9;
      double slack = Math.clamp(watched / 2, SHORTEST_LIFE_SECONDS, WOBBLE_SECONDS);
      lastSeen = System.nanoTime();
      if (used < cpuSeconds || Math.abs(start - started) > slack) {
        into.restart("The process behind " + name() + " was restarted.");
        firstSeen = lastSeen;
      }
      started = start;
      cpuSeconds = used;
      cpu.read(used, into);
    }

    /** A counter is shown as its rate, since its level only ever grows. */
    private void named(Exposition page, List<String> metrics, Reading into) {
      long now = System.nanoTime();
      Map<String, Double> next = new HashMap<>();
      for (String metric : metrics) {
        for (Exposition.Series series : page.series(metric)) {
          String gauge = metric + series.labels();
          if (page.counts(metric)) {
            double more = series.value() - counts.getOrDefault(gauge, Double.NaN);
            into.gauge(gauge + "/s", more >= 0 ? more * 1e9 / (now - since) : Double.NaN);
            next.put(gauge, series.value());
          } else {
            into.gauge(gauge, series.value());
          }
        }
      }
      counts = next;
      since = now;
    }
  }
}
