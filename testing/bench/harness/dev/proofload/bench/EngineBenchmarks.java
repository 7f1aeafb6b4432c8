package dev.proofload.bench;

import static dev.proofload.bench.PinnedProcess.ONE_CORE;
import static dev.proofload.bench.PinnedProcess.TWO_CORES;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import tools.jackson.databind.JsonNode;

/** The rows on the engine's own speed, timing, memory and start. */
record EngineBenchmarks(BenchSettings settings) {
  private static final int MANY_USERS = 10_000;

  List<ResultLine> empty() throws Exception {
    List<Double> one = new ArrayList<>();
    List<Double> two = new ArrayList<>();
    for (int round = 0; round < settings.rounds; round++) {
      one.add(emptyMillions(ONE_CORE));
      two.add(emptyMillions(TWO_CORES));
    }
    RoundValues rate = new RoundValues(one);
    RoundValues gain = new RoundValues(two).dividedBy(rate);
    return List.of(
        new ResultLine(
            "An empty scenario",
            "5 million iterations a second on a core",
            rate.format(1, " million"),
            rate.median() >= 5),
        new ResultLine("Two cores against one", "1.8", gain.format(2, ""), gain.median() >= 1.8));
  }

  private double emptyMillions(String processors) throws IOException, InterruptedException {
    int warmup = Math.ceilDiv(settings.warmup, 3);
    JsonNode summary =
        ProofloadTool.of("Empty.java").summary(processors, "", warmup, settings.window);
    double millions = summary.requiredAt("/iterations/ok_rate").asDouble() / 1e6;
    return logged("million a second on processors " + processors, millions);
  }

  List<ResultLine> lag() throws Exception {
    try (BenchServer server = BenchServer.small("")) {
      int warmup = settings.warmup;
      Measurement highest =
          Measurement.measure(ProofloadTool.url(), server, 64, warmup, settings.window);
      long rate = Math.round(highest.perSecond() / 2);
      ProofloadTool scheduled = ProofloadTool.url("--rate=" + rate);
      RoundValues lag =
          rounds(() -> lagOf(scheduled.summary(ONE_CORE, server.url(), warmup, settings.window)));
      double idle = logged("ms for an idle timer", IdleTimer.measure(settings.window));
      return List.of(
          new ResultLine(
              String.format(Locale.ROOT, "A schedule at half of the highest rate (%,d/s)", rate),
              "start lag at p99 under 1 ms, or twice an idle timer's",
              String.format(Locale.ROOT, "%s; the timer's is %.2f ms", lag.format(2, " ms"), idle),
              lag.median() < Math.max(1, 2 * idle)));
    }
  }

  /** Its window is four times as long, to hold several collections. */
  List<ResultLine> paced() throws Exception {
    ProofloadTool paced = ProofloadTool.of("Renewing.java", "--users=" + MANY_USERS, "--pace=1s");
    int warmup = Math.ceilDiv(settings.warmup, 2);
    RoundValues lag = rounds(() -> lagOf(paced.summary(ONE_CORE, "", warmup, 4 * settings.window)));
    return List.of(
        new ResultLine(
            "10,000 users who each renew 8 KB a second",
            "start lag at p99 under 2 ms",
            lag.format(2, " ms"),
            lag.median() < 2));
  }

  private static double lagOf(JsonNode summary) {
    return logged("ms of start lag at p99", summary.requiredAt("/generator/lag_ms/p99").asDouble());
  }

  /** Memory does not drift with the machine's speed, so each tool runs once, for as long. */
  List<ResultLine> memory() throws Exception {
    String work = "10,000 connected users who think for 1 s";
    String target = "half of gatling's resident memory";
    try (BenchServer server = BenchServer.small("")) {
      RoundValues own =
          resident(ProofloadTool.of("Status.java", "--think=1s", "--warmup=5s"), server);
      LoadTool peer = new GatlingTool("Thinking");
      if (!settings.wants(peer.name()) || !peer.prepare()) {
        String measured = own.format(0, " MB") + "; skipped: gatling";
        return List.of(new ResultLine(work, target, measured, ResultLine.Outcome.UNJUDGED));
      }
      RoundValues theirs = resident(peer, server);
      RoundValues share = own.dividedBy(theirs);
      String measured =
          "%s: %.0f against %.0f MB".formatted(share.format(2, ""), own.median(), theirs.median());
      return List.of(new ResultLine(work, target, measured, share.median() <= 0.5));
    }
  }

  private RoundValues resident(LoadTool tool, BenchServer server)
      throws IOException, InterruptedException {
    Measurement measurement =
        Measurement.measure(tool, server, MANY_USERS, 5 + 2 * settings.warmup, settings.window);
    return new RoundValues(List.of(measurement.megabytes()));
  }

  List<ResultLine> start() throws Exception {
    List<ResultLine> lines = new ArrayList<>();
    for (String processors : List.of(ONE_CORE, TWO_CORES)) {
      RoundValues seconds = rounds(() -> secondsToFirstRequest(processors));
      String cores = processors.equals(ONE_CORE) ? "one core" : "two cores";
      String work = "From the command to the first request, on " + cores;
      lines.add(new ResultLine(work, "under 1 s", seconds.format(2, " s"), seconds.median() < 1));
    }
    return lines;
  }

  /** It waits on a bare socket, since polling a server would take a processor from the start. */
  private static double secondsToFirstRequest(String processors) throws IOException {
    try (var server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(60_000);
      List<String> command =
          ProofloadTool.url().command("http://127.0.0.1:" + server.getLocalPort());
      long began = System.nanoTime();
      PinnedProcess process = new PinnedProcess("url", processors, command);
      try (process;
          Socket first = server.accept()) {
        if (first.getInputStream().read() < 0) {
          throw new EOFException("the first connection sent nothing");
        }
        return logged("s on processors " + processors, (System.nanoTime() - began) / 1e9);
      }
    }
  }

  private RoundValues rounds(Callable<Double> measurement) throws Exception {
    List<Double> values = new ArrayList<>();
    for (int round = 0; round < settings.rounds; round++) {
      values.add(measurement.call());
    }
    return new RoundValues(values);
  }

  private static double logged(String unit, double value) {
    System.err.printf("  %.2f %s%n", value, unit);
    return value;
  }
}
