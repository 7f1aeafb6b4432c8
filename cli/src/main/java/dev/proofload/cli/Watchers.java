package dev.proofload.cli;

import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.terminal.Console;
import dev.proofload.console.RunConsole;
import dev.proofload.console.Watcher;
import dev.proofload.console.prometheus.Exporter;
import dev.proofload.figures.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Those who follow a run from outside the process: a browser, and Prometheus. */
final class Watchers implements Consumer<Entry>, AutoCloseable {
  private static final Duration WORTH_A_WORD = Duration.ofSeconds(7);
  private static final Duration NAP = Duration.ofMillis(50);

  private final Console console;
  private final List<Watcher> all;

  Watchers(Console console, List<Watcher> given) {
    this.console = console;
    this.all = new ArrayList<>(given);
  }

  /** Takes the ports that the flags ask for. */
  void open(OutputOptions output) {
    output.prometheus().map(Exporter::new).ifPresent(it -> add(it, "The metrics are", it.url()));
    output.uiPort().map(RunConsole::new).ifPresent(it -> add(it, "The console is", it.link()));
  }

  private void add(Watcher watcher, String what, String where) {
    all.add(watcher);
    console.err().println(what + " at " + where);
  }

  void each(Consumer<Watcher> action) {
    all.forEach(action);
  }

  @Override
  public void accept(Entry entry) {
    each(watcher -> watcher.accept(entry));
  }

  /** Stays until each has seen the end or is overdue, or until Ctrl-C. */
  void linger(Interrupts interrupts) {
    interrupts.onFirst(() -> {});
    if (!interrupts.happened() && patience().compareTo(WORTH_A_WORD) > 0) {
      console.err().println("Waiting for Prometheus's last scrape. Ctrl-C skips it.");
    }
    while (patience().isPositive()
        && !interrupts.happened()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(NAP.toNanos());
    }
  }

  private Duration patience() {
    return all.stream().map(Watcher::patience).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }

  @Override
  public void close() {
    each(Watcher::close);
  }
}
