package dev.proofload.console.prometheus;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.console.Listener;
import dev.proofload.console.Reply;
import dev.proofload.console.Watcher;
import dev.proofload.engine.Run;
import dev.proofload.figures.Entry;
import dev.proofload.report.History;
import dev.proofload.store.RunFolder;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code --prometheus}: serves a run's figures until Prometheus has had the last of them. */
public final class Exporter implements Watcher {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(\\[[^\\]]+]|[^:\\[\\]]+):)?(\\d{1,5})");

  private final Metrics metrics = new Metrics();
  private final Scrapes scrapes = new Scrapes();
  private final Listener listener;
  private final String host;

  /** Listens on {@code PORT} of loopback, or on {@code HOST:PORT}. */
  public Exporter(String address) {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches()) {
      throw new BadInput(
          "--prometheus '%s' is not an address. Give PORT or HOST:PORT, as in 9464 or 0.0.0.0:9464."
              .formatted(Text.plain(address)));
    }
    host = Objects.requireNonNullElse(parts.group(1), "127.0.0.1");
    listener = new Listener(host, Integer.parseInt(parts.group(2)), "--prometheus");
    listener.serve(this::answer);
  }

  public String url() {
    return "http://" + host + ":" + listener.port() + "/metrics";
  }

  private Reply answer(Listener.Request request) {
    if (!"/metrics".equals(request.uri().getPath())) {
      return Reply.text(404, "The figures are at /metrics.");
    }
    // Someone who looks once with curl will not be back, and is not waited for.
    boolean scraper = request.headers().containsKey("X-Prometheus-Scrape-Timeout-Seconds");
    boolean last = metrics.ended();
    Reply reply = new Reply(200, "text/plain; version=0.0.4", metrics.text());
    if (scraper) {
      scrapes.add(System.nanoTime(), last);
    }
    return reply;
  }

  @Override
  public void begin(Plan plan, Run run, RunFolder folder, History history) {
    metrics.begin(plan.title(), "" + folder.path().getFileName(), plan.labels());
  }

  @Override
  public void accept(Entry entry) {
    metrics.accept(entry);
  }

  @Override
  public void end(Result result) {
    metrics.end(result.verdict());
  }

  @Override
  public Duration patience() {
    return scrapes.patience(System.nanoTime());
  }

  @Override
  public void close() {
    listener.close();
  }
}
