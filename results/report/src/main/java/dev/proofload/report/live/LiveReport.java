package dev.proofload.report.live;

import dev.proofload.Result;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.report.Chart;
import dev.proofload.report.Page.Headline;
import dev.proofload.report.Table;
import dev.proofload.report.history.RunCharts;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The charts and tables of a run in progress. Any thread may read them. */
public final class LiveReport implements Consumer<HistoryEntry> {
  private static final int MAX_ROWS = 100;

  /**
   * The run's current status.
   *
   * @param done the fraction done, from 0 to 1
   * @param figures the headline metrics of the last whole second, even during the warm-up
   */
  public record Status(
      String load, double done, String position, String errors, List<Headline> figures) {}

  /** Charts from the start of the run. */
  public record Charts(List<Chart> load, List<Chart> target, String caption) {}

  /** The measured time up to now. */
  public record Totals(String iterations, List<String> notes, Table steps, Table errors) {}

  private final RunCharts runCharts;
  private @Nullable PhaseProgress progress;
  private String load = "";
  private int phases;

  /** Shares the final report's charts, so that no interval is processed twice. */
  public LiveReport(RunCharts runCharts) {
    this.runCharts = runCharts;
  }

  @Override
  public synchronized void accept(HistoryEntry entry) {
    if (entry instanceof PhaseOutline outline) {
      progress = new PhaseProgress(outline);
      phases++;
      describe(outline);
    } else if (entry instanceof HistoryEntry.LoadChanged steered) {
      describe(steered.outline());
    } else if (entry instanceof Interval interval && progress != null) {
      progress.advance(interval);
    }
  }

  private void describe(PhaseOutline outline) {
    load = (phases > 1 ? "Phase " + phases + ": " : "") + Text.plain(outline.describe());
  }

  public synchronized Status now() {
    if (progress == null) {
      return new Status("", 0, "Starting the users", "", List.of());
    }
    List<Headline> figures = runCharts.latest().map(LiveReport::headlineMetrics).orElse(List.of());
    return new Status(
        load, progress.fractionDone(), progress.position(), progress.errors(), figures);
  }

  public Charts charts() {
    synchronized (runCharts) {
      return new Charts(runCharts.loadCharts(), runCharts.targetCharts(), runCharts.caption());
    }
  }

  public static Totals soFar(Result result) {
    return new Totals(
        ResultTables.iterations(result) + ".",
        result.notes().stream().map(Text::plain).toList(),
        shortened(ResultTables.steps(result)),
        shortened(ResultTables.errors(result)));
  }

  private static List<Headline> headlineMetrics(RunCharts.LastSecond latest) {
    return List.of(
        new Headline("Users", Numbers.count(latest.users())),
        new Headline("Step rate", Numbers.rate(latest.rate())),
        new Headline("Failing", Numbers.rate(latest.failing())),
        new Headline("p50", time(latest.p50())),
        new Headline("p95", time(latest.p95())),
        new Headline("p99", time(latest.p99())));
  }

  private static String time(double millis) {
    return Double.isNaN(millis) ? ResultTables.NONE : Numbers.millis(millis);
  }

  /** The first rows, and the total. */
  private static Table shortened(Table table) {
    List<Table.Row> rows = table.rows();
    return new Table(
        table.columns(),
        IntStream.range(0, rows.size())
            .filter(i -> i < MAX_ROWS || rows.get(i).tone() == Table.Tone.TOTAL)
            .mapToObj(rows::get)
            .toList());
  }
}
