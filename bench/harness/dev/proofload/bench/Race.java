package dev.proofload.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;

/** The same work by Proofload and its peers in turn, compared by requests per CPU second. */
record Race(
    Settings settings,
    String work,
    Callable<Server> server,
    int users,
    List<Tool> ours,
    List<Target> targets)
    implements Row {
  /** At least this ratio to a peer. With 0 the ratio is only reported. */
  record Target(double least, Tool peer) {}

  @Override
  public List<Line> measure() throws Exception {
    // The peers run between Proofload's forms, so that each form has them as neighbours.
    List<Tool> order = new ArrayList<>(ours);
    order.addAll(1, targets.stream().map(Target::peer).toList());
    List<Tool> present = new ArrayList<>();
    for (Tool tool : order) {
      if (settings.wants(tool.name()) && tool.prepare()) {
        present.add(tool);
      }
    }
    Map<Tool, List<Reading>> readings = new HashMap<>();
    try (Server started = server.call()) {
      for (int round = 0; round < settings.rounds; round++) {
        for (Tool tool : present) {
          if (!tool.startsOnce() || round == settings.rounds / 2) {
            readings.computeIfAbsent(tool, any -> new ArrayList<>()).add(read(tool, started));
          }
        }
      }
    }
    return ours.stream()
        .filter(present::contains)
        .flatMap(form -> targets.stream().map(target -> line(form, target, readings)))
        .toList();
  }

  private Reading read(Tool tool, Server started) throws IOException, InterruptedException {
    int window = settings.window * (tool.startsOnce() ? settings.rounds : 1);
    return Reading.take(tool, started, users, tool.warmup(settings), window);
  }

  Line line(Tool form, Target target, Map<Tool, List<Reading>> readings) {
    String title = work + " (" + form.name() + ")";
    String peer = target.peer.name();
    String aim = (target.least == 0 ? "ratio to " : target.least + " × ") + peer;
    if (!readings.containsKey(target.peer)) {
      String why = settings.wants(peer) ? " is missing" : " was left out";
      return new Line(title, aim, "skipped: " + peer + why, Line.Outcome.UNJUDGED);
    }
    Figure own = Figure.of(readings.getOrDefault(form, List.of()), Reading::perCpuSecond);
    Figure theirs = Figure.of(readings.get(target.peer), Reading::perCpuSecond);
    Figure ratio = own.over(theirs);
    String measured =
        String.format(
            Locale.ROOT,
            "%s: %,.0f against %,.0f per CPU second",
            ratio.show(2, ""),
            own.median(),
            theirs.median());
    return target.least == 0
        ? new Line(title, aim, measured, Line.Outcome.UNJUDGED)
        : new Line(title, aim, measured, ratio.median() >= target.least);
  }
}
