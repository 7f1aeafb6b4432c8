package dev.proofload.analysis.capacity;

import static dev.proofload.text.Numbers.rate;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.PhaseLog;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a search found. It passes when it has an answer, however many trials failed on the way.
 *
 * @param passedRate the highest rate that passed; null if none did
 * @param failedRate the lowest rate that the target itself failed, or the rate from which it did
 *     not recover; null if none
 * @param confirmed whether {@code passedRate} passed twice
 * @param best the latest trial at {@code passedRate}
 */
public record CapacityAnswer(
    Result result,
    @Nullable Double passedRate,
    @Nullable Double failedRate,
    boolean confirmed,
    List<Trial> trials,
    @JsonIgnore Optional<Trial> best)
    implements Answer {

  private record Conclusion(Verdict verdict, String sentence) {}

  static CapacityAnswer of(Capacity capacity, PhaseLog.CompletedRun run) {
    List<Trial> trials = run.phases().stream().map(Trial::of).toList();
    CapacitySearch search = new CapacitySearch(trials, capacity.maxRate());
    Optional<CapacitySearch.Collapse> collapse =
        search.collapse().filter(it -> run.abortReason().isEmpty());
    Conclusion conclusion =
        run.abortReason()
            .map(
                why ->
                    new Conclusion(
                        Verdict.INVALID,
                        why + " The search did not finish." + describeProgress(search)))
            .or(() -> collapse.map(CapacityAnswer::conclude))
            .orElseGet(() -> conclude(search, capacity));
    Optional<Trial> best = collapse.map(CapacitySearch.Collapse::before).or(search::highestPassed);
    Optional<Trial> failed =
        collapse.map(CapacitySearch.Collapse::overload).or(search::lowestFailed);
    Optional<Result> shown =
        collapse
            .map(CapacitySearch.Collapse::after)
            .or(search::highestPassed)
            .or(search::lowestNotPassed)
            .map(Trial::result);
    Result judged =
        run.measured()
            .judged(
                conclusion.verdict(),
                conclusion.sentence(),
                run.abortReason().isEmpty(),
                shown.map(Result::rules).orElse(List.of()),
                run.measured().notes().stream()
                    .filter(note -> !EarlyStop.isEarlyStopNote(note))
                    .toList());
    return new CapacityAnswer(
        judged,
        best.map(Trial::rate).orElse(null),
        failed.map(Trial::rate).orElse(null),
        collapse.isEmpty() && search.confirmed(),
        trials,
        best);
  }

  private static Conclusion conclude(CapacitySearch.Collapse collapse) {
    return new Conclusion(
        Verdict.FAIL,
        "The target did not recover from overload. It passed %s, broke at %s, and after that failed even at %s: %s If it only needs more time, give a longer --rest."
            .formatted(
                rate(collapse.before().rate()),
                rate(collapse.overload().rate()),
                rate(collapse.after().rate()),
                collapse.after().reason()));
  }

  private static Conclusion conclude(CapacitySearch search, Capacity capacity) {
    Optional<Trial> ceiling = search.lowestNotPassed();
    if (search.highestPassed().isEmpty()) {
      String none =
          search
              .highestEverPassed()
              .map(
                  once -> "%s passed at first, and no rate did later.".formatted(rate(once.rate())))
              .orElse("No rate passed.");
      return ceiling
          .map(lowest -> new Conclusion(lowest.verdict(), none + describeTrial(lowest)))
          .orElse(new Conclusion(Verdict.INVALID, "No trial ran."));
    }
    double passed = search.highestPassed().orElseThrow().rate();
    Optional<Trial> failed =
        search.lowestFailed().filter(t -> t.rate() / passed <= CapacitySearch.MAX_BRACKET_RATIO);
    if (search.confirmed() && failed.isPresent()) {
      return new Conclusion(
          Verdict.PASS,
          "The capacity is %s, which passed twice.".formatted(rate(passed))
              + describeTrial(failed.get()));
    } else if (search.confirmed() && passed >= capacity.maxRate()) {
      return new Conclusion(
          Verdict.PASS,
          "The capacity is at least %s, which passed twice and is the --max-rate."
              .formatted(rate(passed)));
    } else if (ceiling.isPresent() && ceiling.get().verdict() == Verdict.INVALID) {
      return new Conclusion(
          Verdict.INVALID,
          "The capacity is at least %s, but the target's limit was not reached."
                  .formatted(rate(passed))
              + describeTrial(ceiling.get()));
    }
    return new Conclusion(
        Verdict.INVALID,
        "The search did not settle in %s, which disagree: give a longer --duration."
                .formatted(Numbers.count(CapacitySearch.MAX_TRIALS, "trial"))
            + describeProgress(search));
  }

  private static String describeTrial(Trial trial) {
    return " At %s: %s".formatted(rate(trial.rate()), trial.reason());
  }

  private static String describeProgress(CapacitySearch search) {
    return search
            .highestPassed()
            .map(t -> " The highest rate to pass was " + rate(t.rate()) + ".")
            .orElse("")
        + search
            .lowestFailed()
            .map(t -> " The lowest to fail was " + rate(t.rate()) + ".")
            .orElse("");
  }
}
