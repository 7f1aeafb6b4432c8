package dev.proofload.report;

import dev.proofload.Interval;
import dev.proofload.Result;
import dev.proofload.figures.Entry;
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

  private final History history;
  private @Nullable Progress progress;
  private String load = "";
  private int phases;

  /** Reads the history that the report will use, so that no interval is worked on twice. */
  public Live(History history) {
    this.history = history;
  }

  @Override
  public synchronized void accept(Entry entry) {
    if (entry instanceof Outline outline) {
      progress = new Progress(outline);
      phases++;
      describe(outline);
    } else if (entry instanceof Entry.Steered steered) {
      describe(steered.outline());
    } else if (entry instanceof Interval interval && progress != null) {
      progress.advance(interval);
    }
  }

  private void describe(Outline outline) {
    load = (phases > 1 ? "Phase " + phases + ": " : "") + Text.plain(outline.describe());
  }

  public synchronized Now now() {
    if (progress == null) {
      return new Now("", 0, "Starting the users", "", List.of());
    }
    List<Figure> figures = history.latest().map(Live::figures).orElse(List.of());
    return new Now(load, progress.done(), progress.position(), progress.errors(), figures);
  }

  public Charts charts() {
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

  private static List<Figure> figures(History.Latest latest) {
    return List.of(
        new Figure("Users", Numbers.count(latest.users())),
        new Figure("Step rate", Numbers.rate(latest.rate())),
        new Figure("Failing", Numbers.rate(latest.failing())),
        new Figure("p50", time(latest.p50())),
        new Figure("p95", time(latest.p95())),
        new Figure("p99", time(latest.p99())));
  }

  private static String time(double millis) {
    return Double.isNaN(millis) ? Tables.NONE : Numbers.millis(millis);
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
