package dev.proofload.bench;

import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The rows on all that is not sending load. They use both processors, as a user's commands do. */
record CommandBenchmarks(BenchSettings settings) {
  private static final int TIMEOUT_SECONDS = 600;

  /** A finished command's user CPU time and peak resident memory. */
  private record Cost(double seconds, double megabytes) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%.1f s, %,.0f MB", seconds, megabytes);
    }
  }

  Map<String, Benchmark> byName() {
    Map<String, Benchmark> rows = new LinkedHashMap<>();
    ScalingJobs.ALL.forEach(job -> rows.put(job.name(), () -> growth(job)));
    rows.put("report-page", () -> inFolder(CommandBenchmarks::page));
    rows.put("table-rows", this::tableRows);
    rows.put("table-entities", CommandBenchmarks::tableEntities);
    rows.put("junit-iteration", () -> inFolder(this::junitIteration));
    return rows;
  }

  private static List<ResultLine> growth(ScalingJobs.Job job)
      throws IOException, InterruptedException {
    List<Cost> costs = new ArrayList<>();
    for (int size : List.of(job.baseSize(), 10 * job.baseSize())) {
      costs.add(
          inFolder(
              folder ->
                  run(job.input().make(folder, size), job.status(), CommandBenchmarks::cost)));
    }
    Cost usual = costs.getFirst();
    Cost large = costs.getLast();
    String sizes = String.format(Locale.ROOT, "%,d and %,d", job.baseSize(), 10 * job.baseSize());
    return List.of(
        new ResultLine(
            job.work().formatted(sizes),
            "CPU time and memory grow at most tenfold",
            usual + "; " + large,
            large.seconds <= 10 * usual.seconds && large.megabytes <= 10 * usual.megabytes));
  }

  /** The charts draw in microtasks of the page's script, so they are done before the next one. */
  private static List<ResultLine> page(Path folder) throws IOException, InterruptedException {
    Path run = new SyntheticRun(60 * 3600, 50, 2, 0, 0).write(folder.resolve("run"), 0);
    run(List.of("report", run.toString()), 0, CommandBenchmarks::cost);
    Path page = run.resolve("report.html");
    double megabytes = Files.size(page) / 1e6;
    String timingScript =
        """
        <script>
          document.querySelectorAll("canvas").forEach((c) => c.getContext("2d").getImageData(0, 0, 1, 1));
          document.title = "drawn in " + Math.round(performance.now());
        </script>""";
    Files.writeString(page, Files.readString(page) + timingScript);
    // spotless:off
    List<String> browser =
        new ArrayList<>(
            List.of(
                Programs.require("chromium").toString(),
                "--headless",
                "--disable-gpu",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder.resolve("profile"),
                "--window-size=1280,900",
                "--dump-dom",
                page.toUri().toString()));
    // spotless:on
    if (System.getProperty("user.name").equals("root")) {
      browser.add("--no-sandbox");
    }
    try (PinnedProcess process = new PinnedProcess("chromium", PinnedProcess.TWO_CORES, browser)) {
      Matcher drawn = Pattern.compile("<title>drawn in (\\d+)").matcher(process.awaitOutput(0));
      if (!drawn.find()) {
        throw process.failure("did not draw the page");
      }
      double seconds = Integer.parseInt(drawn.group(1)) / 1e3;
      return List.of(
          new ResultLine(
              "The page of 60 hours with 50 steps",
              "under 5 MB, and drawn in under 2 s",
              String.format(Locale.ROOT, "%.1f MB, %.1f s", megabytes, seconds),
              megabytes < 5 && seconds < 2));
    }
  }

  private List<ResultLine> tableRows() throws IOException, InterruptedException {
    List<Double> few = new ArrayList<>();
    List<Double> many = new ArrayList<>();
    for (int round = 0; round < settings.rounds; round++) {
      few.add(transitionMicros(8));
      many.add(transitionMicros(1000));
    }
    RoundValues ratio = new RoundValues(many).dividedBy(new RoundValues(few));
    return List.of(
        new ResultLine(
            "A state table's transition, in 1,000 rows against 8",
            "at most twice the cost",
            ratio.format(2, "") + "; in 8 rows, " + new RoundValues(few).format(1, " µs"),
            ratio.median() <= 2));
  }

  private double transitionMicros(int rows) throws IOException, InterruptedException {
    JsonNode summary =
        ProofloadTool.of("LongFlow.java", "--users=1", "--set=steps=1000", "--set=rows=" + rows)
            .summary(
                PinnedProcess.TWO_CORES, "", Math.ceilDiv(settings.warmup, 3), settings.window);
    return 1e6 / summary.requiredAt("/total/rate").asDouble();
  }

  private static List<ResultLine> tableEntities() throws IOException, InterruptedException {
    String load = "--rate=5050 --duration=22s --max-users=120000 --grace=1s --out=run";
    List<String> arguments =
        new ArrayList<>(List.of("run", ProofloadTool.scenario("Thinkers.java")));
    arguments.addAll(List.of(load.split(" ", -1)));
    return run(
        arguments,
        0,
        process -> {
          long peak =
              ProofloadTool.summary(process).requiredAt("/tables/0/in_flight/peak").asLong();
          double megabytes = cost(process).megabytes;
          return List.of(
              new ResultLine(
                  "Thinking entities of a state table",
                  "100,000 in 1,024 MB",
                  String.format(Locale.ROOT, "%,d in %,.0f MB", peak, megabytes),
                  peak >= 100_000 && megabytes <= 1024));
        });
  }

  private List<ResultLine> junitIteration(Path folder) throws IOException, InterruptedException {
    // spotless:off
    List<String> arguments =
        List.of(
            "run",
            "--junit=EmptyTest",
            "--classpath=" + ScalingJobs.emptyTests(folder, 1),
            "--users=1",
            "--warmup=" + settings.warmup + "s",
            "--duration=" + settings.window + "s",
            "--out=run");
    // spotless:on
    JsonNode iterations = run(arguments, 0, ProofloadTool::summary).required("iterations");
    String measured =
        String.format(
            Locale.ROOT,
            "%.1f µs an iteration, of which %.1f µs are in its latency",
            1e6 / iterations.required("ok_rate").asDouble(),
            1e3 * iterations.requiredAt("/latency_ms/p50").asDouble());
    return List.of(
        new ResultLine("An empty JUnit test", "", measured, ResultLine.Outcome.UNJUDGED));
  }

  private static <T> T run(List<String> arguments, int status, Function<PinnedProcess, T> read)
      throws IOException, InterruptedException {
    String time = Programs.require("time").toString();
    List<String> command =
        new ArrayList<>(
            List.of(time, "-q", "-f", "[%U, %M]", "-o", "cost", ProofloadTool.LAUNCHER));
    command.addAll(arguments);
    try (PinnedProcess process = new PinnedProcess("proofload", PinnedProcess.TWO_CORES, command)) {
      process.awaitOutput(TIMEOUT_SECONDS, status);
      return read.apply(process);
    }
  }

  private static Cost cost(PinnedProcess process) {
    JsonNode usage = process.json("cost");
    return new Cost(usage.required(0).asDouble(), usage.required(1).asDouble() / 1024);
  }

  private interface InFolder<T> {
    T apply(Path folder) throws IOException, InterruptedException;
  }

  private static <T> T inFolder(InFolder<T> work) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("proofload-bench");
    try {
      return work.apply(folder);
    } finally {
      Programs.delete(folder);
    }
  }
}
