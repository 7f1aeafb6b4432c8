package dev.proofload.analysis.soak;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.regression.SimpleRegression;

/**
 * Growth, and the modules that explain it.
 *
 * @param certain false if it fell once, in a way that a slow cycle would too
 */
record Leak(Growth growth, List<Blame.Suspect> suspects, boolean certain) {

  /** One module is named only if it accounts for most of the growth. */
  private static final double MOST = 0.55;

  /** Looks at a gauge after its baseline. */
  static Optional<Leak> in(Course course, Growth.Least least) {
    if (course.size() < Growth.FEWEST_SAMPLES) {
      return Optional.empty();
    }
    return unbroken(course, least).or(() -> Drop.in(course).flatMap(d -> around(d, course, least)));
  }

  private static Optional<Leak> around(Drop drop, Course course, Growth.Least least) {
    return drop.depth() < least.amount()
        ? Optional.empty()
        : unbroken(drop.undoneIn(course), least)
            .map(
                leak ->
                    new Leak(leak.growth, leak.suspects, !drop.couldRecur(course, leak.growth)));
  }

  private static Optional<Leak> unbroken(Course course, Growth.Least least) {
    Optional<Growth> steady = Growth.in(course, course.time(), least);
    Course since = steady.map(growth -> course.from(growth.start())).orElse(course);
    double perSecond = steady.map(Growth::perSecond).orElseGet(() -> slope(course));
    if (perSecond * (course.time()[course.size() - 1] - since.time()[0]) < least.amount() / 2) {
      return steady.map(growth -> new Leak(growth, List.of(), true));
    }
    List<Blame.Suspect> suspects = Blame.of(since, perSecond);
    if (suspects.isEmpty()) {
      return steady.map(growth -> new Leak(growth, suspects, true));
    }
    // A module's leak pauses while it does not run, and is steady only on that module's own clock.
    double[] clock = new double[course.size()];
    for (Blame.Suspect suspect : suspects) {
      double[] ran = course.ran().getOrDefault(suspect.module(), course.time());
      Arrays.setAll(clock, i -> clock[i] + ran[i]);
    }
    // Growth that follows a random draw is no accident, so it need not be even as well.
    return Growth.in(course, clock, least)
        .or(() -> steady)
        .or(() -> Uptrend.in(course, clock).filter(up -> up.isLeak(least)).map(Uptrend::growth))
        .map(growth -> new Leak(growth, suspects, true));
  }

  Optional<String> module() {
    return suspects.size() == 1 && suspects.getFirst().share() >= MOST
        ? Optional.of(suspects.getFirst().module())
        : Optional.empty();
  }

  private static double slope(Course course) {
    SimpleRegression line = new SimpleRegression();
    for (int i = 0; i < course.size(); i++) {
      line.addData(course.time()[i], course.mean()[i]);
    }
    return line.getSlope();
  }
}
