package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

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
final class Timeline {
  /** A stretch in which a user is at work. */
  record Shift(long from, long until) {
    static final Shift NONE = new Shift(NEVER, NEVER);
  }

  /** Absorbs rounding, so that 0.1/s for 30 s is 3 arrivals and not a hair more. */
  static final double SLACK = 1e-6;

  /** The warm-up or a stage: its levels, its times, and the arrivals asked for before it. */
  private record Leg(String name, double from, double to, long start, long end, double before) {
    double slope() {
      return (to - from) / (Math.max(1, end - start) / 1e9);
    }

    double position(long time) {
      double seconds = (Math.min(time, end) - start) / 1e9;
      return before + (from + slope() * seconds / 2) * seconds;
    }

    long due(double position) {
      double left = Math.max(0, position - before);
      double rate = Math.sqrt(Math.max(0, from * from + 2 * slope() * left));
      // At the foot of a ramp from zero this is 0/0, which rounds to 0.
      return Math.min(start + Math.round(2 * left / (from + rate) * 1e9), end - 1);
    }

    long crossing(int level) {
      double share = (level - from) / (to - from);
      return start + Math.round(share * (end - start));
    }
  }

  /** The warm-up, which may be empty, and then the stages. */
  private final Leg[] legs;

  private final long warmup;
  private final long end;
  private final double arrivals;

  Timeline(Load load) {
    List<Stage> stages = load.stages();
    Stage first = stages.getFirst();
    warmup = load.warmup().toNanos();
    legs = new Leg[stages.size() + 1];
    legs[0] =
        new Leg(Stage.WARMUP, first.from(), first.from(), 0, warmup, -first.from() * warmup / 1e9);
    long start = warmup;
    double before = 0;
    for (int i = 1; i < legs.length; i++) {
      Stage stage = stages.get(i - 1);
      long until = start + stage.duration().toNanos();
      legs[i] = new Leg(stage.name(), stage.from(), stage.to(), start, until, before);
      before = legs[i].position(until);
      start = until;
    }
    end = start;
    arrivals = before;
  }

  long warmup() {
    return warmup;
  }

  long end() {
    return end;
  }

  /** The window that holds a time. The last stage also holds the grace period. */
  String window(long time) {
    return legs[legAt(time)].name();
  }

  /** 1 for a time after the warm-up, and otherwise 0. */
  int measured(long time) {
    return reached(time, warmup());
  }

  /** When the warm-up or stage that holds a time ends. */
  long windowEnd(long time) {
    return legs[legAt(time)].end();
  }

  long windowLength(long time) {
    Leg leg = legs[legAt(time)];
    return leg.end() - leg.start();
  }

  /** The seconds of each window that lie between two times. */
  Map<String, Double> coverage(long from, long until) {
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
  double position(long time) {
    return legs[legAt(time)].position(time);
  }

  /** The inverse of {@link #position}: when an arrival is due, if it lies within the load. */
  long due(double position) {
    // The slack must not carry the last arrival of the warm-up over into the figures.
    double padded = position + SLACK * (1 - negative(position));
    if (padded >= arrivals) {
      return NEVER;
    }
    int at = 0;
    for (int left = legs.length; left > 1; left -= left / 2) {
      at += (1 - negative(padded - legs[at + left / 2].before())) * (left / 2);
    }
    return legs[at].due(position);
  }

  /** A closed load's user is at work while the level is above its place. Its next such stretch. */
  Shift shift(int place, long time) {
    Shift found = Shift.NONE;
    for (int i = legAt(time); i < legs.length; i++) {
      Shift next = shiftIn(i, place);
      if (found.from() == NEVER) {
        found = next.until() > time ? new Shift(Math.max(next.from(), time), next.until()) : found;
      } else if (next.from() == found.until()) {
        found = new Shift(found.from(), next.until());
      } else {
        break;
      }
    }
    return found;
  }

  /** Users begin evenly across the warm-up. */
  private Shift shiftIn(int i, int place) {
    Leg leg = legs[i];
    if (Math.max(leg.from(), leg.to()) <= place) {
      return Shift.NONE;
    } else if (i == 0) {
      return new Shift((long) (warmup * (place / leg.from())), warmup);
    }
    return new Shift(
        leg.from() > place ? leg.start() : leg.crossing(place),
        leg.to() > place ? leg.end() : leg.crossing(place));
  }

  private int legAt(long time) {
    int at = 0;
    for (int left = legs.length; left > 1; left -= left / 2) {
      at += reached(time, legs[at + left / 2].start()) * (left / 2);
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
