package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.Load;
import dev.proofload.Stage;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A load as a pure function of time, in nanoseconds since its phase began. */
final class Timeline {
  /** A stretch in which a user is at work. */
  record Shift(long from, long until) {
    static final Shift NONE = new Shift(NEVER, NEVER);
  }

  /** Absorbs rounding, so that 0.1/s for 30 s is 3 arrivals and not a hair more. */
  static final double SLACK = 1e-6;

  private final List<Stage> stages;
  private final String[] windows;
  private final long[] starts;
  private final double[] arrivalsBefore;

  Timeline(Load load) {
    stages = load.stages();
    windows =
        Stream.concat(Stream.of(Stage.WARMUP), stages.stream().map(Stage::name))
            .toArray(String[]::new);
    starts = new long[stages.size() + 1];
    arrivalsBefore = new double[starts.length];
    starts[0] = load.warmup().toNanos();
    for (int i = 0; i < stages.size(); i++) {
      long length = stages.get(i).duration().toNanos();
      starts[i + 1] = starts[i] + length;
      arrivalsBefore[i + 1] = arrivalsBefore[i] + area(stages.get(i), length);
    }
  }

  long warmup() {
    return starts[0];
  }

  long end() {
    return starts[starts.length - 1];
  }

  /** The window that holds a time. The last stage also holds the grace period. */
  String window(long time) {
    int at = 0;
    for (int left = windows.length; left > 1; left -= left / 2) {
      at += reached(time, starts[at + left / 2 - 1]) * (left / 2);
    }
    return windows[at];
  }

  /** 1 for a time after the warm-up, and otherwise 0. */
  int measured(long time) {
    return reached(time, warmup());
  }

  /**
   * Arithmetic and not a branch. The JIT leaves out a branch that the warm-up never took, and would
   * throw away its compiled code just as measuring begins.
   */
  private static int reached(long time, long edge) {
    return (int) ((edge - 1 - time) >>> 63);
  }

  /** When the warm-up or stage that holds a time ends. */
  long windowEnd(long time) {
    return time < warmup() ? warmup() : starts[stageAt(time) + 1];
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
    if (time < warmup()) {
      return stages.getFirst().from() * (time - warmup()) / 1e9;
    }
    int i = stageAt(time);
    return arrivalsBefore[i] + area(stages.get(i), Math.min(time, end()) - starts[i]);
  }

  /** The inverse of {@link #position}: when an arrival is due, if it lies within the load. */
  long due(double position) {
    if (position < 0) {
      long early = (long) Math.ceil(-position / stages.getFirst().from() * 1e9);
      return Math.max(0, warmup() - early);
    }
    int i = slot(Arrays.binarySearch(arrivalsBefore, position + SLACK));
    if (i >= stages.size()) {
      return NEVER;
    }
    Stage stage = stages.get(i);
    double left = position - arrivalsBefore[i];
    double rate = Math.sqrt(Math.max(0, stage.from() * stage.from() + 2 * slope(stage) * left));
    double seconds = left <= 0 ? 0 : 2 * left / (stage.from() + rate);
    return Math.min(starts[i] + Math.round(seconds * 1e9), starts[i + 1] - 1);
  }

  /** A closed load's user is at work while the level is above its place. Its next such stretch. */
  Shift shift(int place, long time) {
    double first = stages.getFirst().from();
    if (time < warmup() && place < first) {
      return new Shift(Math.max(time, (long) (warmup() * (place / first))), warmup());
    }
    for (int i = stageAt(time); i < stages.size(); i++) {
      Stage stage = stages.get(i);
      if (stage.peak() > place) {
        long from = stage.from() > place ? starts[i] : crossing(i, place);
        long until = stage.to() > place ? starts[i + 1] : crossing(i, place);
        if (until > time) {
          return new Shift(Math.max(from, time), until);
        }
      }
    }
    return Shift.NONE;
  }

  private long crossing(int i, int level) {
    Stage stage = stages.get(i);
    double share = (level - stage.from()) / (stage.to() - stage.from());
    return starts[i] + Math.round(share * (starts[i + 1] - starts[i]));
  }

  private int stageAt(long time) {
    return Math.clamp(slot(Arrays.binarySearch(starts, time)), 0, stages.size() - 1);
  }

  private static int slot(int found) {
    return found >= 0 ? found : -found - 2;
  }

  private static double slope(Stage stage) {
    return (stage.to() - stage.from()) / (stage.duration().toNanos() / 1e9);
  }

  private static double area(Stage stage, long nanos) {
    double seconds = nanos / 1e9;
    return (stage.from() + slope(stage) * seconds / 2) * seconds;
  }
}
