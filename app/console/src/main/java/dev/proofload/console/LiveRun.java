package dev.proofload.console;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.history.RunCharts;
import dev.proofload.report.live.LiveReport;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.spi.RunKind;
import dev.proofload.text.Text;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of one run, for the console's pages. Pages poll, so nothing is queued for any of them,
 * and the lock that the interval writer needs is never held during socket I/O.
 */
final class LiveRun {
  /** A scenario whose level can be changed, in users or, if it is open, in arrivals per second. */
  record LoadControl(String name, boolean open, double level) {}

  /** The verdict, in words. */
  record Outcome(String verdict, Tone tone, String reason) {}

  /** Everything that a page shows except the list of users. */
  record View(
      String title,
      String folder,
      List<LoadControl> dials,
      LiveReport.Status now,
      LiveReport.Charts charts,
      LiveReport.Totals soFar,
      @Nullable Outcome ending) {}

  private final Plan plan;
  private final Run run;
  private final RunFolder folder;
  private final LiveReport live;
  private final ThrottledCache<LiveReport.Charts> charts;
  private final ThrottledCache<LiveReport.Totals> soFar;
  private final ThrottledCache<UserList> userList;
  private volatile List<LoadControl> loadControls = List.of();
  private volatile @Nullable Outcome outcome;

  LiveRun(Plan plan, Run run, RunFolder folder, RunCharts runCharts) {
    this.plan = plan;
    this.run = run;
    this.folder = folder;
    this.live = new LiveReport(runCharts);
    this.charts = throttled(live::charts);
    this.soFar = throttled(() -> LiveReport.soFar(run.resultSoFar()));
    this.userList = throttled(() -> new UserList(run.users()));
  }

  void accept(HistoryEntry entry) {
    live.accept(entry);
    if (entry instanceof PhaseOutline outline) {
      updateLoadControls(outline);
    } else if (entry instanceof HistoryEntry.LoadChanged steered) {
      updateLoadControls(steered.outline());
    } else if (entry instanceof HistoryEntry.End) {
      loadControls = List.of();
    }
  }

  /**
   * Only a plain run's load can be changed. A sweep or a capacity search depends on the levels that
   * it chose itself.
   */
  private void updateLoadControls(PhaseOutline outline) {
    if (RunKind.of(plan).name().equals(RunKind.RUN.name())) {
      loadControls =
          outline.scenarios().stream()
              .map(part -> new LoadControl(part.name(), part.open(), part.stages().getLast().to()))
              .toList();
    }
  }

  void end(Result result) {
    List.of(charts, soFar, userList).forEach(ThrottledCache::invalidate);
    outcome =
        new Outcome(
            ResultTables.verdict(result), ResultTables.tone(result), Text.plain(result.reason()));
  }

  void stop(Event why) {
    run.stop(why);
  }

  void setLoad(int scenario, double level) {
    if (loadControls.isEmpty()) {
      throw new BadInput("The load can be changed only in a plain run, while it is under way.");
    }
    run.changeLoad(scenario, level);
  }

  RunFolder folder() {
    return folder;
  }

  View view() {
    Outcome ended = outcome; // Read first, so that a verdict never comes with older metrics.
    return new View(
        Text.plain(plan.title()),
        folder.path().toString(),
        loadControls,
        live.now(),
        charts.get(),
        soFar.get(),
        ended);
  }

  UserList users() {
    return userList.get();
  }

  private static <T> ThrottledCache<T> throttled(Supplier<T> loader) {
    return new ThrottledCache<>(
        loader, System::nanoTime, ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);
  }
}
