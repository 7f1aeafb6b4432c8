package dev.proofload.cli.runner;

import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.console.RunConsole;
import dev.proofload.console.RunWatcher;
import dev.proofload.console.prometheus.PrometheusExporter;
import dev.proofload.metrics.HistoryEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The servers through which a run is watched live: the web console and the Prometheus endpoint. */
final class RunWatchers implements Consumer<HistoryEntry>, AutoCloseable {
  private static final Duration MIN_ANNOUNCED_WAIT = Duration.ofSeconds(7);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  private final Terminal console;
  private final List<RunWatcher> all;

  RunWatchers(Terminal console, List<RunWatcher> given) {
    this.console = console;
    this.all = new ArrayList<>(given);
  }

  /** Opens the ports that the flags ask for. */
  void open(OutputOptions output) {
    output
        .prometheus()
        .map(PrometheusExporter::new)
        .ifPresent(it -> add(it, "The metrics are", it.url()));
    output.uiPort().map(RunConsole::new).ifPresent(it -> add(it, "The console is", it.link()));
  }

  private void add(RunWatcher watcher, String what, String where) {
    all.add(watcher);
    console.err().println(what + " at " + where);
  }

  void forEach(Consumer<RunWatcher> action) {
    all.forEach(action);
  }

  @Override
  public void accept(HistoryEntry entry) {
    forEach(watcher -> watcher.accept(entry));
  }

  /** Waits until each client has seen the end of the run or timed out, or until Ctrl-C. */
  void linger(Interrupts interrupts) {
    interrupts.onFirst(() -> {});
    if (!interrupts.interrupted() && lingerTime().compareTo(MIN_ANNOUNCED_WAIT) > 0) {
      console.err().println("Waiting for Prometheus's last scrape. Ctrl-C skips it.");
    }
    while (lingerTime().isPositive()
        && !interrupts.interrupted()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    }
  }

  private Duration lingerTime() {
    return all.stream()
        .map(RunWatcher::lingerTime)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }

  @Override
  public void close() {
    forEach(RunWatcher::close);
  }
}
