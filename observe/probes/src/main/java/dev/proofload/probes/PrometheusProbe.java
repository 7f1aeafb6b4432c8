package dev.proofload.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Reading;
import dev.proofload.Secrets;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.spi.ProbeReading;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;

/**
 * A Prometheus endpoint: the process metrics that the usual client libraries give, and those named
 * after {@code #}.
 */
record PrometheusProbe(ProbeAddress address) implements GaugeProbe {
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int MAX_BYTES = 32 << 20;
  private static final String HEAP_LABEL = "area=\"heap\"";
  private static final int MAX_REDIRECTS = 5;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

  /** A reply's date is in whole seconds, so it is used only if the two clocks differ by more. */
  private static final long MAX_CLOCK_SKEW_MILLIS = 2_000;

  /** A page, and the time in seconds by the target's clock. */
  private record Scrape(ScrapedMetrics page, double now) {}

  @Override
  public String name() {
    return address.name();
  }

  @Override
  public boolean mayHaveGauge(String gauge) {
    return GaugeKey.BUILT_IN.contains(gauge) || address.options().contains(gauge);
  }

  @Override
  public Secrets secrets() {
    return address;
  }

  @Override
  public Sampler open() throws IOException {
    Scrape first = fetch();
    ScrapedMetrics page = first.page();
    for (String metric : address.options()) {
      if (!page.names().contains(metric)) {
        throw new BadInput(
            "%s has no metric '%s'.%s"
                .formatted(name(), metric, Text.suggestion(metric, page.names())));
      }
    }
    ScrapedProcesses processes = new ScrapedProcesses();
    ProbeReading trial = new ProbeReading();
    read(first, processes, trial);
    if (trial.gauges().isEmpty() && address.options().isEmpty()) {
      throw new BadInput(
          page.names().isEmpty()
              ? "%s gives no Prometheus metrics. Its path is often /metrics.".formatted(name())
              : "%s has none of the usual process metrics. Name those to watch, as in %<s#%s."
                  .formatted(name(), page.names().stream().sorted().findFirst().orElseThrow()));
    }
    return into -> {
      try {
        read(fetch(), processes, into);
      } catch (IOException e) {
        processes.markDown();
        throw e;
      }
    };
  }

  private Scrape fetch() throws IOException {
    HttpURLConnection request = request(address.uri().toURL());
    for (int hop = 0; hop < MAX_REDIRECTS && REDIRECTS.contains(request.getResponseCode()); hop++) {
      URL next = location(request);
      request.disconnect();
      request = request(next);
    }
    int status = request.getResponseCode();
    if (status != 200) {
      request.disconnect();
      throw new IOException(
          REDIRECTS.contains(status)
              ? "it redirected over " + MAX_REDIRECTS + " times"
              : "it answered HTTP " + status);
    }
    long now = System.currentTimeMillis();
    long date = request.getHeaderFieldDate("Date", now);
    try (InputStream body = request.getInputStream()) {
      byte[] page = body.readNBytes(MAX_BYTES + 1);
      if (page.length > MAX_BYTES) {
        throw new IOException("its page is over " + (MAX_BYTES >> 20) + " MB");
      }
      return new Scrape(
          new ScrapedMetrics(new String(page, UTF_8)),
          (Math.abs(date - now) > MAX_CLOCK_SKEW_MILLIS ? date : now) / 1e3);
    }
  }

  private static URL location(HttpURLConnection redirect) throws IOException {
    String location = redirect.getHeaderField("Location");
    try {
      URI from = URI.create(redirect.getURL().toString());
      // A query alone keeps the path, which URI.resolve would cut short.
      URL to =
          from.resolve(
                  Objects.toString(location, "")
                      .replaceFirst("^(?=\\?)", Matcher.quoteReplacement(from.getRawPath())))
              .toURL();
      if (location != null && to.getProtocol().matches("https?")) {
        return to;
      }
    } catch (IllegalArgumentException | MalformedURLException malformed) {
      // Reported below without the address, which may contain the query.
    }
    throw new IOException("it redirected to no HTTP address");
  }

  private HttpURLConnection request(URL url) throws IOException {
    HttpURLConnection request = (HttpURLConnection) url.openConnection();
    request.setConnectTimeout(TIMEOUT_MILLIS);
    request.setReadTimeout(TIMEOUT_MILLIS);
    request.setInstanceFollowRedirects(false);
    request.setRequestProperty("Accept", "text/plain;version=0.0.4");
    if (!address.user().isEmpty() && maySendCredentials(url)) {
      byte[] login = (address.user() + ":" + address.password()).getBytes(UTF_8);
      request.setRequestProperty(
          "Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    }
    return request;
  }

  /**
   * The login is sent only to the given address, and to HTTPS on the same host on the default
   * ports.
   */
  private boolean maySendCredentials(URL url) throws IOException {
    URL own = address.uri().toURL();
    boolean same = own.getProtocol().equals(url.getProtocol()) && port(own) == port(url);
    boolean upgraded = port(own) == 80 && port(url) == 443 && url.getProtocol().equals("https");
    return own.getHost().equalsIgnoreCase(url.getHost()) && (same || upgraded);
  }

  private static int port(URL url) {
    return url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
  }

  private void read(Scrape scrape, ScrapedProcesses processes, Reading into) {
    ScrapedMetrics page = scrape.page();
    double used = page.sum("process_cpu_seconds_total");
    used = Double.isNaN(used) ? page.sum("process_cpu_time_ns_total") / 1e9 : used;
    ScrapedProcesses.ProcessState process =
        processes.identify(page.sum("process_start_time_seconds"), used, scrape.now());
    if (processes.restarted(scrape.now())) {
      into.restart("The process behind " + name() + " was restarted.");
    }
    ProbeReading own = new ProbeReading();
    readStandardGauges(page, own);
    process.cpu.read(used, own);
    readNamedMetrics(page, process, own);
    process.gauges = own.gauges();
    processes.reportMaxima(into);
  }

  private static void readStandardGauges(ScrapedMetrics page, Reading into) {
    into.gauge(GaugeKey.MEMORY, page.sum("process_resident_memory_bytes") / 1e6);
    double heap = page.sumWithLabel(HEAP_LABEL, "jvm_memory_used_bytes", "jvm_memory_bytes_used");
    double other = page.sum("go_memstats_heap_alloc_bytes", "nodejs_heap_size_used_bytes");
    double limit = heapLimit(page) / 1e6;
    into.gauge(GaugeKey.HEAP, (Double.isNaN(heap) ? other : heap) / 1e6);
    into.limit(GaugeKey.HEAP, limit);
    double live =
        page.sum(
            "jvm_gc_live_data_size_bytes",
            "jvm_memory_pool_collection_used_bytes",
            "go_gc_heap_live_bytes");
    if (live > 0) {
      into.gauge(GaugeKey.LIVE_HEAP, live / 1e6);
      into.limit(GaugeKey.LIVE_HEAP, limit);
    }
    into.gauge(
        GaugeKey.THREADS,
        page.sum(
            "jvm_threads_live_threads", "jvm_threads_current", "go_goroutines", "process_threads"));
    into.gauge(GaugeKey.DESCRIPTORS, page.sum("process_open_fds", "process_files_open_files"));
    into.limit(GaugeKey.DESCRIPTORS, page.sum("process_max_fds", "process_files_max_files"));
  }

  /**
   * The generations of ZGC and Shenandoah share one heap, and each reports the whole heap as its
   * limit.
   */
  private static double heapLimit(ScrapedMetrics page) {
    return page.series("jvm_memory_max_bytes").stream()
        .filter(pool -> pool.value() > 0 && pool.labels().contains(HEAP_LABEL))
        .filter(pool -> pool.labels().contains("\"ZGC ") || pool.labels().contains("\"Shenandoah "))
        .mapToDouble(ScrapedMetrics.Series::value)
        .max()
        .orElseGet(
            () -> page.sumWithLabel(HEAP_LABEL, "jvm_memory_max_bytes", "jvm_memory_bytes_max"));
  }

  /** A counter is shown as its rate, since its level only ever grows. */
  private void readNamedMetrics(
      ScrapedMetrics page, ScrapedProcesses.ProcessState process, Reading into) {
    long now = System.nanoTime();
    Map<String, Double> next = new HashMap<>();
    for (String metric : address.options()) {
      for (ScrapedMetrics.Series series : page.series(metric)) {
        String gauge = metric + series.labels();
        if (page.isCounter(metric)) {
          double more = series.value() - process.counts.getOrDefault(gauge, Double.NaN);
          into.gauge(gauge + "/s", more >= 0 ? more * 1e9 / (now - process.countedAt) : Double.NaN);
          next.put(gauge, series.value());
        } else {
          into.gauge(gauge, series.value());
        }
      }
    }
    process.counts = next;
    process.countedAt = now;
  }
}
