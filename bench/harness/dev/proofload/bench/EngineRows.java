package dev.proofload.bench;

import static dev.proofload.bench.Child.ONE_CORE;
import static dev.proofload.bench.Child.TWO_CORES;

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
record EngineRows(Settings settings) {
  private static final int CROWD = 10_000;

  List<Line> empty() throws Exception {
    List<Double> one = new ArrayList<>();
    List<Double> two = new ArrayList<>();
    for (int round = 0; round < settings.rounds; round++) {
      one.add(emptyMillions(ONE_CORE));
      two.add(emptyMillions(TWO_CORES));
    }
    Figure rate = new Figure(one);
    Figure gain = new Figure(two).over(rate);
    return List.of(
        new Line(
            "An empty scenario",
            "5 million iterations a second on a core",
            rate.show(1, " million"),
            rate.median() >= 5),
        new Line("Two cores against one", "1.8", gain.show(2, ""), gain.median() >= 1.8));
  }

  private double emptyMillions(String processors) throws IOException, InterruptedException {
    int warmup = Math.ceilDiv(settings.warmup, 3);
    JsonNode summary = Proofload.of("Empty.java").summary(processors, "", warmup, settings.window);
    double millions = summary.requiredAt("/iterations/ok_rate").asDouble() / 1e6;
    return noted("million a second on processors " + processors, millions);
  }

  List<Line> lag() throws Exception {
    try (Server server = Server.small("")) {
      int warmup = settings.warmup;
      Reading highest = Reading.take(Proofload.url(), server, 64, warmup, settings.window);
      long rate = Math.round(highest.perSecond() / 2);
      Proofload scheduled = Proofload.url("--rate=" + rate);
      Figure lag =
          rounds(() -> lagOf(scheduled.summary(ONE_CORE, server.url(), warmup, settings.window)));
      double idle = noted("ms for an idle timer", IdleTimer.measure(settings.window));
      return List.of(
          new Line(
              String.format(Locale.ROOT, "A schedule at half of the highest rate (%,d/s)", rate),
              "start lag at p99 under 1 ms, or twice an idle timer's",
              String.format(Locale.ROOT, "%s; the timer's is %.2f ms", lag.show(2, " ms"), idle),
              lag.median() < Math.max(1, 2 * idle)));
    }
  }

  /** Its window is four times as long, to hold several collections. */
  List<Line> paced() throws Exception {
    Proofload paced = Proofload.of("Renewing.java", "--users=" + CROWD, "--pace=1s");
    int warmup = Math.ceilDiv(settings.warmup, 2);
    Figure lag = rounds(() -> lagOf(paced.summary(ONE_CORE, "", warmup, 4 * settings.window)));
    return List.of(
        new Line(
            "10,000 users who each renew 8 KB a second",
            "start lag at p99 under 2 ms",
            lag.show(2, " ms"),
            lag.median() < 2));
  }

  private static double lagOf(JsonNode summary) {
    return noted("ms of start lag at p99", summary.requiredAt("/generator/lag_ms/p99").asDouble());
  }

  /** Memory does not drift with the machine's speed, so each tool runs once, for as long. */
  List<Line> memory() throws Exception {
    String work = "10,000 connected users who think for 1 s";
    String target = "half of gatling's resident memory";
    try (Server server = Server.small("")) {
      Figure own = resident(Proofload.of("Status.java", "--think=1s", "--warmup=5s"), server);
      Tool peer = new Gatling("Thinking");
      if (!settings.wants(peer.name()) || !peer.prepare()) {
        String measured = own.show(0, " MB") + "; skipped: gatling";
        return List.of(new Line(work, target, measured, Line.Outcome.UNJUDGED));
      }
      Figure theirs = resident(peer, server);
      Figure share = own.over(theirs);
      String measured =
          "%s: %.0f against %.0f MB".formatted(share.show(2, ""), own.median(), theirs.median());
      return List.of(new Line(work, target, measured, share.median() <= 0.5));
    }
  }

  private Figure resident(Tool tool, Server server) throws IOException, InterruptedException {
    Reading reading = Reading.take(tool, server, CROWD, 5 + 2 * settings.warmup, settings.window);
    return new Figure(List.of(reading.megabytes()));
  }

  List<Line> start() throws Exception {
    List<Line> lines = new ArrayList<>();
    for (String processors : List.of(ONE_CORE, TWO_CORES)) {
      Figure seconds = rounds(() -> secondsToFirstRequest(processors));
      String cores = processors.equals(ONE_CORE) ? "one core" : "two cores";
      String work = "From the command to the first request, on " + cores;
      lines.add(new Line(work, "under 1 s", seconds.show(2, " s"), seconds.median() < 1));
    }
    return lines;
  }

  /** It waits on a bare socket, since polling a server would take a processor from the start. */
  private static double secondsToFirstRequest(String processors) throws IOException {
    try (var server = new ServerSocket(0, 100, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(60_000);
      List<String> command = Proofload.url().command("http://127.0.0.1:" + server.getLocalPort());
      long began = System.nanoTime();
      Child child = new Child("url", processors, command);
      try (child;
          Socket first = server.accept()) {
        if (first.getInputStream().read() < 0) {
          throw new EOFException("the first connection sent nothing");
        }
        return noted("s on processors " + processors, (System.nanoTime() - began) / 1e9);
      }
    }
  }

  private Figure rounds(Callable<Double> measurement) throws Exception {
    List<Double> values = new ArrayList<>();
    for (int round = 0; round < settings.rounds; round++) {
      values.add(measurement.call());
    }
    return new Figure(values);
  }

  private static double noted(String unit, double value) {
    System.err.printf("  %.2f %s%n", value, unit);
    return value;
  }
}
