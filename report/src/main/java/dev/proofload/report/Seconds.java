package dev.proofload.report;

import dev.proofload.Interval;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Outline;
import java.util.function.Consumer;

/** Lays a run's phases end to end, and passes each interval on with its place among them. */
final class Seconds implements Consumer<Entry> {
  /**
   * An interval and its place.
   *
   * @param phase from 1
   * @param from seconds since the first phase began
   */
  record Second(int phase, double from, Interval interval) {
    double to() {
      return from + interval.seconds();
    }
  }

  private final Consumer<Second> reader;
  private int phase;
  private double phaseStart;
  private double end;

  Seconds(Consumer<Second> reader) {
    this.reader = reader;
  }

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Outline) {
      phase++;
      phaseStart = end;
    } else if (entry instanceof Interval interval) {
      Second second = new Second(phase, phaseStart + interval.start(), interval);
      end = second.to();
      reader.accept(second);
    }
  }
}
