package dev.proofload.rules;

import dev.proofload.Result;
import dev.proofload.Result.RuleResult;
import dev.proofload.Verdict;
import dev.proofload.rules.VerdictEvaluator.Evaluation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Combines phases: the run and each of its rules get the verdict of their worst phase. */
final class WorstPhase {
  private WorstPhase() {}

  static Evaluation of(List<Result> phases) {
    if (phases.size() == 1) {
      Result only = phases.getFirst();
      return new Evaluation(only.verdict(), only.reason(), only.rules());
    }
    int worst =
        worst(
            IntStream.range(0, phases.size()).boxed().toList().reversed(),
            Comparator.comparingInt(i -> severity(phases.get(i).verdict(), phases.get(i))));
    Result phase = phases.get(worst);
    String which =
        phase.passed()
            ? "All " + phases.size() + " phases passed. In the last: "
            : "In phase " + (worst + 1) + " of " + phases.size() + ": ";
    List<RuleResult> rules =
        phases.stream()
            .flatMap(each -> each.rules().stream())
            .map(RuleResult::rule)
            .distinct()
            .map(rule -> ofRule(rule, phases))
            .toList();
    return new Evaluation(phase.verdict(), which + phase.reason(), rules);
  }

  private static RuleResult ofRule(String text, List<Result> phases) {
    record InPhase(int number, Result phase, RuleResult rule) {}
    List<InPhase> all = new ArrayList<>();
    for (int i = 0; i < phases.size(); i++) {
      for (RuleResult rule : phases.get(i).rules()) {
        if (rule.rule().equals(text)) {
          all.add(new InPhase(i + 1, phases.get(i), rule));
        }
      }
    }
    int sign = Rule.parse(text).isUpperLimit() ? 1 : -1;
    InPhase worst =
        worst(
            all,
            Comparator.<InPhase>comparingInt(each -> severity(each.rule().verdict(), each.phase()))
                .thenComparingDouble(
                    each -> sign * Objects.requireNonNullElse(each.rule().actual(), 0.0)));
    RuleResult rule = worst.rule();
    return new RuleResult(
        text, rule.actual(), rule.verdict(), rule.reason() + " in phase " + worst.number());
  }

  /**
   * A phase that was stopped too early to be evaluated does not hide an earlier phase's failure.
   */
  private static int severity(Verdict verdict, Result phase) {
    return switch (verdict) {
      case PASS -> 0;
      case FAIL -> 2;
      case INVALID -> phase.complete() ? 3 : 1;
    };
  }

  private static <T> T worst(List<T> all, Comparator<T> order) {
    return all.stream().max(order).orElseThrow();
  }
}
