package dev.proofload.report.history;

import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import java.util.function.Consumer;

/** Puts a run's phases on one time axis, and passes each interval on with its position. */
public final class IntervalSequencer implements Consumer<HistoryEntry> {
  /**
   * An interval and its position in the run.
   *
   * @param phase from 1
   * @param from seconds since the first phase began
   */
  public record TimedInterval(int phase, double from, Interval interval) {
    public double to() {
      return from + interval.seconds();
    }
  }

  private final Consumer<TimedInterval> consumer;
  private int phase;
  private double phaseStart;
  private double end;

  public IntervalSequencer(Consumer<TimedInterval> consumer) {
    this.consumer = consumer;
  }

  @Override
  public void accept(HistoryEntry entry) {
    if (entry instanceof PhaseOutline) {
      phase++;
      phaseStart = end;
    } else if (entry instanceof Interval interval) {
      TimedInterval second = new TimedInterval(phase, phaseStart + interval.start(), interval);
      end = second.to();
      consumer.accept(second);
    }
  }
}
