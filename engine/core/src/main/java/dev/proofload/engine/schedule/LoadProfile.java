package dev.proofload.engine.schedule;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.Load;
import dev.proofload.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A load as a pure function of time, in nanoseconds since its phase began.
 *
 * <p>What runs for each iteration uses arithmetic, and no branch, to tell the warm-up and stages
 * apart. The JIT leaves out a branch that was never taken, and would throw away its compiled code
 * just as measuring begins.
 */
public final class LoadProfile {
  /** A period in which a user is active. */
  public record ActivePeriod(long from, long until) {
    static final ActivePeriod NONE = new ActivePeriod(NEVER, NEVER);
  }

  /** Absorbs rounding, so that 0.1/s for 30 s is 3 arrivals and never 4. */
  static final double EPSILON = 1e-6;

  /** The warm-up or a stage: its levels, its times, and the arrivals asked for before it. */
  private record Segment(String name, double from, double to, long start, long end, double before) {
    double slope() {
      return (to - from) / (Math.max(1, end - start) / 1e9);
    }

    /** The rate is {@code from + slope * t}. Its integral is {@code from * t + slope * t² / 2}. */
    double position(long time) {
      double seconds = (Math.min(time, end) - start) / 1e9;
      return before + (from + slope() * seconds / 2) * seconds;
    }

    /**
     * Solves {@code left = from * t + slope * t² / 2} for t. The rate at t is {@code sqrt(from² + 2
     * * slope * left)}, and the mean rate is {@code (from + rate) / 2}, so {@code t = 2 * left /
     * (from + rate)}. This form also holds for a slope of 0.
     */
    long due(double position) {
      double left = Math.max(0, position - before);
      double rate = Math.sqrt(Math.max(0, from * from + 2 * slope() * left));
      // At the start of a ramp from zero this is 0/0, which rounds to 0.
      return Math.min(start + Math.round(2 * left / (from + rate) * 1e9), end - 1);
    }

    long crossing(int level) {
      double share = (level - from) / (to - from);
      return start + Math.round(share * (end - start));
    }
  }

  /** The warm-up, which may be empty, and then the stages. */
  private final Segment[] segments;

  private final long warmup;
  private final long end;
  private final double arrivals;

  public LoadProfile(Load load) {
    List<Stage> stages = load.stages();
    Stage first = stages.getFirst();
    warmup = load.warmup().toNanos();
    segments = new Segment[stages.size() + 1];
    segments[0] =
        new Segment(
            Stage.WARMUP, first.from(), first.from(), 0, warmup, -first.from() * warmup / 1e9);
    long start = warmup;
    double before = 0;
    for (int i = 1; i < segments.length; i++) {
      Stage stage = stages.get(i - 1);
      long until = start + stage.duration().toNanos();
      segments[i] = new Segment(stage.name(), stage.from(), stage.to(), start, until, before);
      before = segments[i].position(until);
      start = until;
    }
    end = start;
    arrivals = before;
  }

  public long warmup() {
    return warmup;
  }

  public long end() {
    return end;
  }

  /** The window that holds a time. The last stage also holds the grace period. */
  public String window(long time) {
    return segments[segmentAt(time)].name();
  }

  /** 1 for a time after the warm-up, and otherwise 0. */
  public int measured(long time) {
    return reached(time, warmup());
  }

  /** When the warm-up or stage that holds a time ends. */
  public long windowEnd(long time) {
    return segments[segmentAt(time)].end();
  }

  public long windowLength(long time) {
    Segment segment = segments[segmentAt(time)];
    return segment.end() - segment.start();
  }

  /** The seconds of each window that lie between two times. */
  public Map<String, Double> secondsByWindow(long from, long until) {
    Map<String, Double> seconds = new LinkedHashMap<>();
    for (long time = from; time < Math.min(until, end()); time = windowEnd(time)) {
      seconds.merge(window(time), (Math.min(until, windowEnd(time)) - time) / 1e9, Double::sum);
    }
    return seconds;
  }

  /**
   * The arrivals asked for between the end of the warm-up and a time. The warm-up runs at the first
   * stage's starting rate, and has the negative positions.
   */
  public double position(long time) {
    return segments[segmentAt(time)].position(time);
  }

  /** The inverse of {@link #position}: when an arrival is due, if it lies within the load. */
  long due(double position) {
    // The tolerance must not move the last arrival of the warm-up into the measured time.
    double padded = position + EPSILON * (1 - negative(position));
    if (padded >= arrivals) {
      return NEVER;
    }
    int at = 0;
    for (int left = segments.length; left > 1; left -= left / 2) {
      at += (1 - negative(padded - segments[at + left / 2].before())) * (left / 2);
    }
    return segments[at].due(position);
  }

  /**
   * The next period in which a closed load's level is above a user's index, so that it is active.
   */
  public ActivePeriod activePeriod(int userIndex, long time) {
    ActivePeriod found = ActivePeriod.NONE;
    for (int i = segmentAt(time); i < segments.length; i++) {
      ActivePeriod next = activePeriodIn(i, userIndex);
      if (found.from() == NEVER) {
        found =
            next.until() > time
                ? new ActivePeriod(Math.max(next.from(), time), next.until())
                : found;
      } else if (next.from() == found.until()) {
        found = new ActivePeriod(found.from(), next.until());
      } else {
        break;
      }
    }
    return found;
  }

  /** Users begin evenly across the warm-up. */
  private ActivePeriod activePeriodIn(int i, int userIndex) {
    Segment segment = segments[i];
    if (Math.max(segment.from(), segment.to()) <= userIndex) {
      return ActivePeriod.NONE;
    } else if (i == 0) {
      return new ActivePeriod((long) (warmup * (userIndex / segment.from())), warmup);
    }
    return new ActivePeriod(
        segment.from() > userIndex ? segment.start() : segment.crossing(userIndex),
        segment.to() > userIndex ? segment.end() : segment.crossing(userIndex));
  }

  private int segmentAt(long time) {
    int at = 0;
    for (int left = segments.length; left > 1; left -= left / 2) {
      at += reached(time, segments[at + left / 2].start()) * (left / 2);
    }
    return at;
  }

  private static int reached(long time, long edge) {
    return (int) ((edge - 1 - time) >>> 63);
  }

  /** 1 for a number below zero. Adding zero turns a negative zero into a plain one. */
  private static int negative(double number) {
    return (int) (Double.doubleToRawLongBits(number + 0.0) >>> 63);
  }
}
