package dev.proofload.analysis.capacity;

import dev.proofload.Verdict;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Brackets the capacity between a rate that passed and one that did not, narrows the bracket, and
 * repeats both ends. It is a pure function of the trials so far. Where two trials disagree, the
 * later one counts.
 */
final class CapacitySearch {
  static final int MAX_TRIALS = 20;

  /** The bracket is narrow enough for an answer when its ends are within this ratio. */
  static final double MAX_BRACKET_RATIO = 1.10;

  /** The search narrows the bracket further, to this ratio, while it has trials to spare. */
  private static final double FINE_BRACKET_RATIO = 1.05;

  /** The step up from a rate that both failed and passed, and so is likely to be at the limit. */
  private static final double SMALL_STEP_RATIO = 1.08;

  /**
   * If a rate that passed is this many times one that later fails, noise is not the cause: the
   * target has collapsed.
   */
  private static final double COLLAPSE_RATIO = 1.5;

  private static final int TRIAL_BUDGET = 12;
  private static final int MIN_ITERATIONS = 5;

  private final List<Trial> trials;
  private final double maxRate;
  private final List<Trial> validTrials = new ArrayList<>();

  CapacitySearch(List<Trial> trials, double maxRate) {
    this.trials = trials;
    this.maxRate = maxRate;
    for (Trial later : trials) {
      validTrials.removeIf(
          earlier ->
              later.passed()
                  ? !earlier.passed() && earlier.rate() <= later.rate()
                  : earlier.passed() && earlier.rate() >= later.rate());
      validTrials.add(later);
    }
  }

  /** The latest trial at the highest rate that passed. */
  Optional<Trial> highestPassed() {
    return latestFirst().filter(Trial::passed).max(Comparator.comparingDouble(Trial::rate));
  }

  /**
   * The latest trial at the lowest rate that did not pass, whether the target or the generator
   * caused it.
   */
  Optional<Trial> lowestNotPassed() {
    return latestFirst().filter(t -> !t.passed()).min(Comparator.comparingDouble(Trial::rate));
  }

  /** The latest trial at the lowest rate that the target itself failed. */
  Optional<Trial> lowestFailed() {
    return latestFirst()
        .filter(trial -> trial.verdict() == Verdict.FAIL)
        .min(Comparator.comparingDouble(Trial::rate));
  }

  /**
   * A target that is worse after an overload than it was before.
   *
   * @param before the latest trial at the highest rate that ever passed
   * @param overload the first trial after that which did not pass
   * @param after the lowest rate that the target has failed since, and not passed again
   */
  record Collapse(Trial before, Trial overload, Trial after) {}

  /** The latest trial at the highest rate that passed, even if a later failure overturned it. */
  Optional<Trial> highestEverPassed() {
    return trials.reversed().stream()
        .filter(Trial::passed)
        .max(Comparator.comparingDouble(Trial::rate));
  }

  Optional<Collapse> collapse() {
    if (highestEverPassed().isEmpty() || lowestFailed().isEmpty()) {
      return Optional.empty();
    }
    Trial before = highestEverPassed().get();
    Trial after = lowestFailed().get();
    if (after.rate() * (highestPassed().isEmpty() ? 1 : COLLAPSE_RATIO) > before.rate()) {
      return Optional.empty();
    }
    return trials.subList(trials.lastIndexOf(before), trials.size()).stream()
        .filter(trial -> !trial.passed())
        .findFirst()
        .map(overload -> new Collapse(before, overload, after));
  }

  boolean confirmed() {
    return highestPassed()
        .filter(best -> validTrials.stream().filter(t -> t.rate() == best.rate()).count() > 1)
        .isPresent();
  }

  /** The next trial's rate, or nothing when the search is over. Needs a first trial. */
  Optional<Double> nextRate() {
    if (trials.size() >= MAX_TRIALS) {
      return Optional.empty();
    } else if (highestPassed().isEmpty()) {
      return nextLowerRate(lowestNotPassed().orElseThrow());
    }
    double low = highestPassed().orElseThrow().rate();
    Optional<Double> confirmation = confirmed() ? Optional.empty() : Optional.of(low);
    boolean open =
        lowestNotPassed().filter(high -> high.rate() / low <= MAX_BRACKET_RATIO).isEmpty();
    if (open && low < maxRate && failedAfterPass(low)) {
      return Optional.of(Math.min(maxRate, round(low * SMALL_STEP_RATIO)));
    } else if (lowestNotPassed().isEmpty()) {
      double factor = trials.size() == 1 ? 2 : 4;
      return low < maxRate ? Optional.of(Math.min(maxRate, round(low * factor))) : confirmation;
    }
    Trial high = lowestNotPassed().orElseThrow();
    boolean retry = triedOnce(high) && trials.getLast().passed();
    if (retry && isUnreliable(high) && trials.get(trials.size() - 2).passed()) {
      return Optional.of(high.rate());
    }
    boolean spare = trials.size() + 3 <= TRIAL_BUDGET && !confirmed();
    if (high.rate() / low > (spare ? FINE_BRACKET_RATIO : MAX_BRACKET_RATIO)) {
      return Optional.of(
          rateNearThroughput(low, high.rate()).orElse(round(Math.sqrt(low * high.rate()))));
    }
    boolean worthIt = trials.size() < TRIAL_BUDGET || isUnreliable(high);
    return confirmation.or(() -> Optional.of(high.rate()).filter(rate -> retry && worthIt));
  }

  private Optional<Double> nextLowerRate(Trial lowest) {
    double floor = round(MIN_ITERATIONS / lowest.plannedSeconds());
    if (lowest.rate() <= floor) {
      return Optional.of(lowest.rate()).filter(rate -> triedOnce(lowest));
    }
    double step = lowest.rate() / (lowest.throughput() == 0 ? 8 : trials.size() == 1 ? 2 : 4);
    double below =
        rateNearThroughput(0, lowest.rate())
            .filter(rate -> rate < lowest.rate() * 0.9)
            .orElse(step);
    return Optional.of(Math.max(floor, round(below)));
  }

  /**
   * Tries a rate just under, then one just over, the throughput that a rested target reached when
   * it was first overloaded. That is often the capacity, and if it is not, only two trials are
   * lost.
   */
  private Optional<Double> rateNearThroughput(double low, double high) {
    return IntStream.range(0, trials.size())
        .filter(i -> i == 0 || trials.get(i - 1).passed())
        .mapToObj(trials::get)
        .filter(
            t ->
                t.verdict() == Verdict.FAIL
                    && t.throughput() > 0
                    && t.throughput() < 0.9 * t.rate())
        .limit(1)
        .flatMap(t -> DoubleStream.of(0.975, 1.02).mapToObj(share -> round(share * t.throughput())))
        .filter(rate -> rate > low * 1.02 && rate < high / 1.02)
        .filter(rate -> trials.stream().noneMatch(trial -> trial.rate() == rate))
        .findFirst();
  }

  private boolean failedAfterPass(double rate) {
    return IntStream.range(1, trials.size())
        .filter(i -> trials.get(i - 1).passed())
        .mapToObj(trials::get)
        .anyMatch(trial -> trial.rate() == rate && trial.verdict() == Verdict.FAIL);
  }

  private boolean triedOnce(Trial trial) {
    return trials.stream().filter(other -> other.rate() == trial.rate()).count() == 1;
  }

  /** A trial that did not follow a pass may have met a target that was cold, or still busy. */
  private boolean isUnreliable(Trial trial) {
    return trial.verdict() == Verdict.INVALID
        || IntStream.range(1, trials.size())
            .noneMatch(i -> trials.get(i).rate() == trial.rate() && trials.get(i - 1).passed());
  }

  private Stream<Trial> latestFirst() {
    return validTrials.reversed().stream();
  }

  private static double round(double rate) {
    return BigDecimal.valueOf(rate).round(new MathContext(3)).doubleValue();
  }
}
