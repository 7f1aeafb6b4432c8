package dev.proofload.analysis.compare;

import dev.proofload.analysis.compare.Comparison.StepChange;
import dev.proofload.analysis.compare.MethodChange.Calls;
import dev.proofload.text.Numbers;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Combines the changes of all metrics into one verdict and its reason. */
record ComparisonVerdict(
    List<StepChange> steps,
    List<MetricChange> iterations,
    List<MetricChange> ratios,
    List<MethodChange> methods) {

  private record NamedChange(String name, MetricChange change) {
    String sentence() {
      return name + " went " + change.describe();
    }
  }

  ChangeVerdict verdict() {
    return all()
        .map(NamedChange::change)
        .filter(MetricChange::decisive)
        .map(MetricChange::verdict)
        .min(Comparator.naturalOrder())
        .orElse(ChangeVerdict.INCONCLUSIVE);
  }

  String reason(double tolerance, boolean tested) {
    ChangeVerdict verdict = verdict();
    String allowed = Numbers.percent(tolerance);
    Optional<NamedChange> userFacing =
        userFacing().filter(named -> decidesAs(named.change(), verdict)).findFirst();
    return switch (verdict) {
      case SLOWER, FASTER ->
          (userFacing.map(named -> "The " + named.sentence() + ". ").orElse("")
                  + describeCause(verdict))
              .strip();
      case INCONCLUSIVE ->
          all()
              .filter(named -> decidesAs(named.change(), verdict))
              .findFirst()
              .map(
                  named ->
                      "The %s, and the runs can neither show nor rule out a change for the worse of over %s. %s"
                          .formatted(named.sentence(), allowed, advice(named.change(), tested)))
              .orElse("Too little was measured.");
      default ->
          all().allMatch(named -> named.change().note().isEmpty())
              ? "Nothing changed by more than %s.".formatted(allowed)
              : "Nothing changed by more than %s, apart from what is too small or too uncertain to count."
                  .formatted(allowed);
    };
  }

  private static String advice(MetricChange change, boolean tested) {
    if (change.note().equals(SignificanceTest.BUSY_NOTE)) {
      return "The generator's machine was busy: run again on a quieter one, or with more repeats.";
    }
    return tested ? "Repeat more often." : "Use --repeat 3 or more.";
  }

  /** The metrics that look worse, but on too little evidence to affect the verdict. */
  List<String> uncertainMetrics() {
    return all()
        .filter(
            named ->
                named.change().verdict() == ChangeVerdict.INCONCLUSIVE
                    && !named.change().decisive())
        .map(NamedChange::name)
        .toList();
  }

  /** The method to look at first. */
  private String describeCause(ChangeVerdict verdict) {
    boolean slower = verdict == ChangeVerdict.SLOWER;
    return (slower ? methods : methods.reversed())
        .stream()
            .filter(
                method ->
                    method.time().verdict() == verdict
                        || (slower && method.equals(methods.getFirst()) && isNewCost(method)))
            .findFirst()
            .map(method -> sentence(method, slower))
            .orElse("");
  }

  private boolean isNewCost(MethodChange method) {
    double net = methods.stream().mapToDouble(MethodChange::addedMs).sum();
    return method.time().verdict() == ChangeVerdict.NEW && net > method.addedMs() / 2;
  }

  private static String sentence(MethodChange method, boolean slower) {
    MetricChange time = method.time();
    Calls was = method.referenceCalls();
    Calls is = method.candidateCalls();
    String opening =
        "The method that %s most is %s".formatted(slower ? "added" : "saved", method.name());
    if (was == null || is == null) {
      return "%s, which is new: its %s is %s."
          .formatted(opening, time.figure(), Numbers.millis(time.candidate()));
    }
    Double before = was.perIteration();
    Double after = is.perIteration();
    String calls =
        before == null || after == null || Math.abs(Math.log(after / before)) < Math.log(1.25)
            ? ""
            : ", and its calls from %s to %s"
                .formatted(Numbers.format(before), Numbers.format(after));
    return "%s: its %s went %s%s.".formatted(opening, time.figure(), time.describe(), calls);
  }

  private static boolean decidesAs(MetricChange change, ChangeVerdict verdict) {
    return change.verdict() == verdict && change.decisive();
  }

  /**
   * The metrics that users notice, most important first: business ratios, steps, then iterations.
   */
  private Stream<NamedChange> userFacing() {
    return Stream.of(
            ratios.stream().map(ratio -> new NamedChange("ratio " + ratio.figure(), ratio)),
            steps.stream()
                .flatMap(
                    step ->
                        step.figures().stream()
                            .map(figure -> new NamedChange(name(figure, step.name()), figure))),
            iterations.stream().map(figure -> new NamedChange(name(figure, "iterations"), figure)))
        .flatMap(named -> named);
  }

  private static String name(MetricChange figure, String of) {
    return figure.figure() + " of " + of;
  }

  private Stream<NamedChange> all() {
    return Stream.concat(
        userFacing(),
        methods.stream().map(m -> new NamedChange(name(m.time(), m.name()), m.time())));
  }
}
