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

  private record Finding(Verdict verdict, String sentence) {}

  static CapacityAnswer of(Capacity capacity, PhaseLog.Outcome run) {
    List<Trial> trials = run.phases().stream().map(Trial::of).toList();
    Search search = new Search(trials, capacity.maxRate());
    Optional<Search.Collapse> collapse = search.collapse().filter(it -> run.cutOff().isEmpty());
    Finding finding =
        run.cutOff()
            .map(
                why ->
                    new Finding(
                        Verdict.INVALID, why + " The search did not finish." + soFar(search)))
            .or(() -> collapse.map(CapacityAnswer::finding))
            .orElseGet(() -> finding(search, capacity));
    Optional<Trial> best = collapse.map(Search.Collapse::before).or(search::passed);
    Optional<Trial> failed = collapse.map(Search.Collapse::overload).or(search::failed);
    Optional<Result> shown =
        collapse
            .map(Search.Collapse::after)
            .or(search::passed)
            .or(search::ceiling)
            .map(Trial::result);
    Result judged =
        run.measured()
            .judged(
                finding.verdict(),
                finding.sentence(),
                run.cutOff().isEmpty(),
                shown.map(Result::rules).orElse(List.of()),
                run.measured().notes().stream().filter(note -> !Hopeless.wrote(note)).toList());
    return new CapacityAnswer(
        judged,
        best.map(Trial::rate).orElse(null),
        failed.map(Trial::rate).orElse(null),
        collapse.isEmpty() && search.confirmed(),
        trials,
        best);
  }

  private static Finding finding(Search.Collapse collapse) {
    return new Finding(
        Verdict.FAIL,
        "The target did not recover from overload. It passed %s, broke at %s, and after that failed even at %s: %s If it only needs more time, give a longer --rest."
            .formatted(
                rate(collapse.before().rate()),
                rate(collapse.overload().rate()),
                rate(collapse.after().rate()),
                collapse.after().reason()));
  }

  private static Finding finding(Search search, Capacity capacity) {
    Optional<Trial> ceiling = search.ceiling();
    if (search.passed().isEmpty()) {
      String none =
          search
              .everPassed()
              .map(
                  once -> "%s passed at first, and no rate did later.".formatted(rate(once.rate())))
              .orElse("No rate passed.");
      return ceiling
          .map(lowest -> new Finding(lowest.verdict(), none + why(lowest)))
          .orElse(new Finding(Verdict.INVALID, "No trial ran."));
    }
    double passed = search.passed().orElseThrow().rate();
    Optional<Trial> failed = search.failed().filter(t -> t.rate() / passed <= Search.NARROW);
    if (search.confirmed() && failed.isPresent()) {
      return new Finding(
          Verdict.PASS,
          "The capacity is %s, which passed twice.".formatted(rate(passed)) + why(failed.get()));
    } else if (search.confirmed() && passed >= capacity.maxRate()) {
      return new Finding(
          Verdict.PASS,
          "The capacity is at least %s, which passed twice and is the --max-rate."
              .formatted(rate(passed)));
    } else if (ceiling.isPresent() && ceiling.get().verdict() == Verdict.INVALID) {
      return new Finding(
          Verdict.INVALID,
          "The capacity is at least %s, but the target's limit was not reached."
                  .formatted(rate(passed))
              + why(ceiling.get()));
    }
    return new Finding(
        Verdict.INVALID,
        "The search did not settle in %s, which disagree: give a longer --duration."
                .formatted(Numbers.count(Search.MOST_TRIALS, "trial"))
            + soFar(search));
  }

  private static String why(Trial trial) {
    return " At %s: %s".formatted(rate(trial.rate()), trial.reason());
  }

  private static String soFar(Search search) {
    return search
            .passed()
            .map(t -> " The highest rate to pass was " + rate(t.rate()) + ".")
            .orElse("")
        + search.failed().map(t -> " The lowest to fail was " + rate(t.rate()) + ".").orElse("");
  }
}
