package dev.proofload.report.history;

import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import java.util.function.Consumer;

/** Lays a run's phases end to end, and passes each interval on with its place among them. */
public final class IntervalSequencer implements Consumer<HistoryEntry> {
  /**
   * An interval and its place.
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
