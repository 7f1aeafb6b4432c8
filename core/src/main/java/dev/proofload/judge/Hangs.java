package dev.proofload.judge;

import dev.proofload.Interval;
import dev.proofload.Result.ErrorCount;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Window;
import java.util.Collection;
import java.util.List;

/**
 * The stretches in which no step succeeded while most users waited in vain. With no schedule those
 * users send nothing, so a hang of any length adds only a few errors.
 */
final class Hangs {
  private static final double SHORTEST = 5;

  private double silence;
  private double longestWait;
  private long stuck;
  private int users;
  private double past;
  private double longest;

  void add(Interval interval, int mostUsers) {
    users = mostUsers;
    Collection<Window> windows = interval.windows().values();
    List<Outcomes> steps = windows.stream().flatMap(window -> window.leaves().stream()).toList();
    boolean succeeded = steps.stream().anyMatch(step -> step.count() > step.failed());
    silence += succeeded ? 0 : interval.seconds();
    long inVain =
        windows.stream()
            .flatMap(window -> window.errors().stream())
            .filter(error -> error.kind().equals("timeout") || error.kind().equals("cut"))
            .mapToLong(ErrorCount::count)
            .sum();
    if (inVain > 0) {
      stuck += Math.max(0, inVain - steps.stream().mapToLong(Outcomes::excused).sum());
      steps.forEach(step -> longestWait = Math.max(longestWait, step.service().max() / 1e9));
    }
    longest = Math.max(longest, current());
    if (succeeded) {
      past += current();
      silence = 0;
      longestWait = 0;
      stuck = 0;
    }
  }

  /** The seconds of the hang that has not ended; 0 if there is none. */
  double current() {
    if (users == 0 || 2 * stuck < users) {
      return 0;
    }
    // Silence alone may be think time.
    double seconds = Math.min(silence, longestWait * Math.max(1, (double) stuck / users));
    return seconds >= SHORTEST ? seconds : 0;
  }

  double seconds() {
    return past + current();
  }

  double longest() {
    return longest;
  }
}
