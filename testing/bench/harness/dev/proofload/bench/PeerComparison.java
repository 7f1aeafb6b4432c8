package dev.proofload.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** The same work by Proofload and its peers in turn, compared by requests per CPU second. */
record PeerComparison(
    BenchSettings settings,
    String work,
    Callable<BenchServer> server,
    int users,
    List<LoadTool> ours,
    List<Target> targets)
    implements Benchmark {
  /** At least this ratio to a peer. With 0 the ratio is only reported. */
  record Target(double minRatio, LoadTool peer) {}

  @Override
  public List<ResultLine> measure() throws Exception {
    // The peers run between Proofload's forms, so that each form has them as neighbours.
    List<LoadTool> order = new ArrayList<>(ours);
    order.addAll(1, targets.stream().map(Target::peer).toList());
    List<LoadTool> present = new ArrayList<>();
    for (LoadTool tool : order) {
      if (settings.wants(tool.name()) && tool.prepare()) {
        present.add(tool);
      }
    }
    Map<LoadTool, List<Measurement>> measurements = new HashMap<>();
    try (BenchServer started = server.call()) {
      for (int round = 0; round < settings.rounds; round++) {
        for (LoadTool tool : present) {
          if (!tool.startsOnce() || round == settings.rounds / 2) {
            measurements.computeIfAbsent(tool, any -> new ArrayList<>()).add(read(tool, started));
          }
        }
      }
    }
    return ours.stream()
        .filter(present::contains)
        .flatMap(variant -> targets.stream().map(target -> line(variant, target, measurements)))
        .toList();
  }

  private Measurement read(LoadTool tool, BenchServer started)
      throws IOException, InterruptedException {
    int window = settings.window * (tool.startsOnce() ? settings.rounds : 1);
    return Measurement.measure(tool, started, users, tool.warmup(settings), window);
  }

  ResultLine line(LoadTool variant, Target target, Map<LoadTool, List<Measurement>> measurements) {
    String title = work + " (" + variant.name() + ")";
    String peer = target.peer.name();
    String goal = (target.minRatio == 0 ? "ratio to " : target.minRatio + " × ") + peer;
    if (!measurements.containsKey(target.peer)) {
      String why = settings.wants(peer) ? " is missing" : " was left out";
      return new ResultLine(title, goal, "skipped: " + peer + why, ResultLine.Outcome.UNJUDGED);
    }
    RoundValues own =
        RoundValues.of(measurements.getOrDefault(variant, List.of()), Measurement::perCpuSecond);
    RoundValues theirs = RoundValues.of(measurements.get(target.peer), Measurement::perCpuSecond);
    RoundValues ratio = own.dividedBy(theirs);
    String measured =
        String.format(
            Locale.ROOT,
            "%s: %,.0f against %,.0f per CPU second",
            ratio.format(2, ""),
            own.median(),
            theirs.median());
    return target.minRatio == 0
        ? new ResultLine(title, goal, measured, ResultLine.Outcome.UNJUDGED)
        : new ResultLine(title, goal, measured, ratio.median() >= target.minRatio);
  }
}
