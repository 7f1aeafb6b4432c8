package dev.proofload.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures rows, and prints them as a Markdown table. It runs in the project's root. */
@Command(name = "./dev bench", showDefaultValues = true, sortOptions = false)
public final class Bench implements Callable<Integer> {
  @Parameters(paramLabel = "ROW", description = "testing/bench/README.md lists them.")
  private List<String> names = new ArrayList<>();

  @Mixin private BenchSettings settings = new BenchSettings();

  @Option(names = "--wide", description = "Measures the commands that send no load instead.")
  private boolean wide;

  @Option(names = "--prepare", description = "Builds, fetches the peers, and measures nothing.")
  private boolean prepare;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  public static void main(String[] args) {
    // On a signal, the main thread unwinds, which stops the servers and tools that it started.
    Thread main = Thread.currentThread();
    CountDownLatch unwound = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(main, unwound)));
    int status = ResultLine.Outcome.FAILED.status;
    try {
      status = new CommandLine(new Bench()).execute(args);
    } finally {
      unwound.countDown();
      System.exit(status);
    }
  }

  private static void stop(Thread main, CountDownLatch unwound) {
    main.interrupt();
    try {
      unwound.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public Integer call() {
    Map<String, Benchmark> load = new LoadBenchmarks(settings).byName();
    Map<String, Benchmark> others = new CommandBenchmarks(settings).byName();
    Map<String, Benchmark> rows = new LinkedHashMap<>(load);
    rows.putAll(others);
    if (wide) {
      names.addAll(others.keySet());
    }
    if (!rows.keySet().containsAll(names) || !settings.valid()) {
      System.err.printf(
          "The rows are %s, the tools are %s, and each number is at least 1.%n",
          rows.keySet(), BenchSettings.TOOLS);
      return 2;
    }
    if (prepare) {
      PeerTools.prepare(settings);
      return 0;
    }
    List<ResultLine> lines = new ArrayList<>();
    try {
      for (String name : names.isEmpty() ? load.keySet() : names) {
        System.err.println(name);
        lines.addAll(measure(name, rows.getOrDefault(name, List::of)));
      }
    } catch (InterruptedException e) {
      System.err.println("Interrupted: the table has the rows that were finished.");
    }
    System.out.print(ResultLine.table(lines));
    return lines.stream().mapToInt(line -> line.outcome().status).max().orElse(0);
  }

  private static List<ResultLine> measure(String name, Benchmark row) throws InterruptedException {
    try {
      return row.measure();
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception | LinkageError e) {
      System.err.println("FAILED: " + name + ": " + e);
      String cause = e.toString().lines().findFirst().orElseThrow();
      return List.of(new ResultLine(name, "", cause, ResultLine.Outcome.FAILED));
    }
  }
}
