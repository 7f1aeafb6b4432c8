package dev.proofload.report.live;

import dev.proofload.Stage;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Window;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.Locale;

/** How far a phase has come, in words. */
public final class PhaseProgress {
  private final PhaseOutline outline;
  private Window recent = new Window();
  private double seconds;
  private int users;
  private long iterations;
  private long errors;
  private String lastError = "";

  public PhaseProgress(PhaseOutline outline) {
    this.outline = outline;
  }

  public void add(Interval interval) {
    recent.add(interval.all());
    advance(interval);
  }

  /** Like {@link #add}, for a caller that never calls {@link #takeRecentMetrics}. */
  void advance(Interval interval) {
    seconds = interval.start() + interval.seconds();
    users = interval.users();
    interval
        .windows()
        .forEach(
            (name, window) -> {
              iterations += name.equals(Stage.WARMUP) ? 0 : window.started().count();
              for (var error : window.errors()) {
                errors += error.count();
                lastError = Text.plain(error.kind() + " in " + error.step());
              }
            });
  }

  public long seconds() {
    return Math.round(seconds);
  }

  /** From 0 to 1, by time or by iterations, whichever is further. */
  public double fractionDone() {
    double planned = 0;
    for (PhaseOutline.ScenarioOutline part : outline.scenarios()) {
      planned += part.iterations() > 0 ? part.peak() * part.iterations() : Double.POSITIVE_INFINITY;
    }
    return Math.min(1, Math.max(seconds / outline.length(), iterations / planned));
  }

  /** As in {@code 40% 0:24 of 1:00 hold}. */
  public String position() {
    return String.format(
            Locale.ROOT, "%3d%%  %s", (int) (fractionDone() * 100), formatTime(seconds))
        + (Double.isFinite(outline.length()) ? " of " + formatTime(outline.length()) : "")
        + ("  " + stage()).stripTrailing();
  }

  /** The metrics since the last call. */
  public String takeRecentMetrics() {
    Outcomes total = recent.total();
    String metrics =
        Numbers.count(users, "user") + "  " + Numbers.rate(total.count() / recent.seconds());
    recent = new Window();
    if (total.latency().count() == 0) {
      return metrics;
    }
    long[] at = total.latency().percentiles(50, 95, 99);
    return "%s  p50 %s  p95 %s  p99 %s"
        .formatted(
            metrics,
            Numbers.millis(at[0] / 1e6),
            Numbers.millis(at[1] / 1e6),
            Numbers.millis(at[2] / 1e6));
  }

  public boolean hasErrors() {
    return errors > 0;
  }

  public String errors() {
    return errors == 0 ? "no errors" : Numbers.count(errors, "error") + ", last " + lastError;
  }

  private String stage() {
    if (seconds > outline.length()) {
      return "finishing";
    }
    PhaseOutline.ScenarioOutline part = outline.scenarios().getFirst();
    double end = part.warmup();
    if (seconds <= end) {
      return Stage.WARMUP;
    }
    for (PhaseOutline.StageOutline stage : part.stages()) {
      end += stage.seconds();
      if (seconds <= end) {
        return Text.plain(stage.name());
      }
    }
    return "";
  }

  private static String formatTime(double seconds) {
    long all = Math.round(seconds);
    return all < 3600
        ? String.format(Locale.ROOT, "%d:%02d", all / 60, all % 60)
        : String.format(Locale.ROOT, "%d:%02d:%02d", all / 3600, all / 60 % 60, all % 60);
  }
}
