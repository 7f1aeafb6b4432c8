package dev.proofload.report;

import dev.proofload.Interval;
import dev.proofload.Result;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.report.Page.Figure;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A run so far, in the report's own charts and tables. Any thread may ask. */
public final class Live implements Consumer<Entry> {
  private static final int MOST_ROWS = 100;

  /**
   * Where the run stands.
   *
   * @param done from 0 to 1
   * @param figures of the last whole second, warm-up or not
   */
  public record Now(
      String load, double done, String position, String errors, List<Figure> figures) {}

  /** Charts from the start of the run. */
  public record Charts(List<Chart> load, List<Chart> target, String caption) {}

  /** The measured time up to now. */
  public record SoFar(String iterations, List<String> notes, Table steps, Table errors) {}

  private @Nullable Progress progress;
  private @Nullable Interval latest;
  private @Nullable Now now;
  private String load = "";
  private int phases;

  @Override
  public synchronized void accept(Entry entry) {
    now = null;
    if (entry instanceof Outline outline) {
      progress = new Progress(outline);
      phases++;
      describe(outline);
    } else if (entry instanceof Entry.Steered steered) {
      describe(steered.outline());
    } else if (entry instanceof Interval interval && progress != null) {
      progress.advance(interval);
      latest = interval.seconds() < 1 && latest != null ? latest : interval;
    }
  }

  private void describe(Outline outline) {
    load = (phases > 1 ? "Phase " + phases + ": " : "") + Text.plain(outline.describe());
  }

  public synchronized Now now() {
    if (now == null) {
      now =
          progress == null
              ? new Now("", 0, "Starting the users", "", List.of())
              : new Now(load, progress.done(), progress.position(), progress.errors(), figures());
    }
    return now;
  }

  /** From the history that the report will use, so that no interval is worked on twice. */
  public static Charts charts(History history) {
    synchronized (history) {
      return new Charts(history.load(), history.target(), history.caption());
    }
  }

  public static SoFar soFar(Result result) {
    return new SoFar(
        Tables.iterations(result) + ".",
        result.notes().stream().map(Text::plain).toList(),
        shortened(Tables.steps(result)),
        shortened(Tables.errors(result)));
  }

  private List<Figure> figures() {
    if (latest == null || latest.seconds() <= 0) {
      return List.of();
    }
    Outcomes total = new Outcomes();
    latest.windows().values().forEach(window -> total.add(window.total()));
    Result.Latency latency = Result.Latency.of(total.latency());
    return List.of(
        new Figure("Users", Numbers.count(latest.users())),
        new Figure("Step rate", Numbers.rate(total.count() / latest.seconds())),
        new Figure("Failing", Numbers.rate(total.failed() / latest.seconds())),
        new Figure("p50", Tables.time(latency, latency.p50())),
        new Figure("p95", Tables.time(latency, latency.p95())),
        new Figure("p99", Tables.time(latency, latency.p99())));
  }

  /** The first rows, and the total. */
  private static Table shortened(Table table) {
    List<Table.Row> rows = table.rows();
    return new Table(
        table.columns(),
        IntStream.range(0, rows.size())
            .filter(i -> i < MOST_ROWS || rows.get(i).tone() == Table.Tone.TOTAL)
            .mapToObj(rows::get)
            .toList());
  }
}
