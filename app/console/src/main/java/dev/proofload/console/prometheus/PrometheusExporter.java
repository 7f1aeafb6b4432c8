package dev.proofload.console.prometheus;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.console.BoundedHttpServer;
import dev.proofload.console.ConsoleResponse;
import dev.proofload.console.RunWatcher;
import dev.proofload.engine.Run;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.report.history.RunCharts;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code --prometheus}: serves a run's metrics until Prometheus has scraped the final ones. */
public final class PrometheusExporter implements RunWatcher {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(\\[[^\\]]+]|[^:\\[\\]]+):)?(\\d{1,5})");

  private final PrometheusMetrics metrics = new PrometheusMetrics();
  private final ScrapeTracker scrapes = new ScrapeTracker();
  private final BoundedHttpServer httpServer;
  private final String host;

  /** Listens on {@code PORT} of loopback, or on {@code HOST:PORT}. */
  public PrometheusExporter(String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches()) {
      throw new BadInput(
          "--prometheus '%s' is not an address. Give PORT or HOST:PORT, as in 9464 or 0.0.0.0:9464."
              .formatted(Text.plain(address)));
    }
    host = Objects.requireNonNullElse(parts.group(1), "127.0.0.1");
    httpServer = new BoundedHttpServer(host, Integer.parseInt(parts.group(2)), "--prometheus");
    httpServer.serve(this::handle);
  }

  public String url() {
    return "http://" + host + ":" + httpServer.port() + "/metrics";
  }

  private ConsoleResponse handle(BoundedHttpServer.Request request) {
    if (!"/metrics".equals(request.uri().getPath())) {
      return ConsoleResponse.text(404, "The metrics are at /metrics.");
    }
    // Only Prometheus is waited for at the end, not a one-off request from a client such as curl.
    boolean scraper = request.headers().containsKey("X-Prometheus-Scrape-Timeout-Seconds");
    boolean last = metrics.ended();
    ConsoleResponse response =
        new ConsoleResponse(200, "text/plain; version=0.0.4", metrics.text());
    if (scraper) {
      scrapes.add(System.nanoTime(), last);
    }
    return response;
  }

  @Override
  public void begin(Plan plan, Run run, RunFolder folder, RunCharts runCharts) {
    metrics.begin(plan.title(), "" + folder.path().getFileName(), plan.labels());
  }

  @Override
  public void accept(HistoryEntry entry) {
    metrics.accept(entry);
  }

  @Override
  public void end(Result result) {
    metrics.end(result.verdict());
  }

  @Override
  public Duration lingerTime() {
    return scrapes.lingerTime(System.nanoTime());
  }

  @Override
  public void close() {
    httpServer.close();
  }
}
