package dev.proofload.bench;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a tool did in its window, seen from outside: by the server's count, and from /proc. */
record Measurement(double perSecond, double perCpuSecond, double megabytes) {
  private record Sample(long requests, double time, double cpu) {
    static Sample of(BenchServer server, PinnedProcess process) {
      return new Sample(
          server.requests().getAsLong(), System.nanoTime() / 1e9, process.cpuSeconds());
    }

    Measurement since(Sample start, double megabytes) {
      double count = (double) (requests - start.requests);
      return new Measurement(count / (time - start.time), count / (cpu - start.cpu), megabytes);
    }
  }

  /** Runs a tool to its end. The warm-up begins with its first request. */
  static Measurement measure(LoadTool tool, BenchServer server, int users, int warmup, int window)
      throws IOException, InterruptedException {
    long requests = server.requests().getAsLong();
    long connections = server.connections().getAsLong();
    LoadTool.Job job = new LoadTool.Job(server.url(), users, warmup + window + tool.headStart());
    try (PinnedProcess process =
        new PinnedProcess(tool.name(), PinnedProcess.ONE_CORE, tool.command(job))) {
      awaitRequest(server, requests, process);
      List<Sample> samples = new ArrayList<>(List.of(Sample.of(server, process)));
      for (int second = 1; second <= warmup + window; second++) {
        double wait = samples.getFirst().time + second - System.nanoTime() / 1e9;
        Thread.sleep(Duration.ofNanos((long) (wait * 1e9)));
        samples.add(Sample.of(server, process));
        process.requireAlive();
      }
      Measurement measurement =
          samples.getLast().since(samples.get(warmup), process.residentMegabytes());
      if (!tool.ranWithoutErrors(process, process.awaitOutput(0))) {
        throw process.failure("had errors");
      }
      if (server.requests().getAsLong() == samples.getLast().requests) {
        throw process.failure("stopped sending before its window ended");
      }
      System.err.printf(
          "  %-8s %s, %,d connections; thousands in each second: %s%n",
          tool.name(),
          measurement,
          server.connections().getAsLong() - connections,
          ratesBySecond(samples));
      return measurement;
    }
  }

  static void awaitRequest(BenchServer server, long before, PinnedProcess process)
      throws IOException, InterruptedException {
    Instant limit = Instant.now().plusSeconds(60);
    while (server.requests().getAsLong() == before) {
      process.requireAlive();
      if (Instant.now().isAfter(limit)) {
        throw process.failure("sent nothing");
      }
      Thread.sleep(5);
    }
  }

  /** Shows whether the warm-up was long enough. */
  private static String ratesBySecond(List<Sample> samples) {
    return IntStream.range(1, samples.size())
        .mapToObj(
            n -> "%.0f".formatted(samples.get(n).since(samples.get(n - 1), 0).perSecond / 1e3))
        .collect(Collectors.joining(" "));
  }

  @Override
  public String toString() {
    return "%,7.0f/s, %5.1f us of CPU each, %3.0f%% busy, %3.0f MB"
        .formatted(perSecond, 1e6 / perCpuSecond, 100 * perSecond / perCpuSecond, megabytes);
  }
}
