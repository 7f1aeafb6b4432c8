package dev.proofload.analysis.soak;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.Answer;
import dev.proofload.metrics.GaugeKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a soak found. */
public record SoakAnswer(
    Result result,
    List<Finding> findings,
    List<ModuleStatus> modules,
    List<Fact.Hang> hangs,
    List<Health> health,
    Mttf mttf,
    @JsonIgnore SoakSetup setup,
    @JsonIgnore Series series)
    implements Answer {

  /**
   * How one module did. A pass is one {@code run} of its scenario, or one run of its command.
   *
   * @param skipped why it cannot run here; null if it can
   * @param runs how often it was scheduled
   * @param output the end of what a command printed
   */
  public record ModuleStatus(
      String name,
      @Nullable String skipped,
      long runs,
      double seconds,
      long passed,
      long failed,
      long warnings,
      long hangs,
      String output) {
    /** Whether over 99% of its passes succeeded. */
    public boolean reliable() {
      return failed == 0 || passed > 99 * failed;
    }
  }

  /** The outcome of a gauge's leak check. */
  public enum State {
    STEADY,
    LEAK,
    /** It grows, but too little or too unevenly to be called a leak. */
    UNCLEAR,
    TOO_FEW_SAMPLES,
    /** Its samples end early, or are missing for most of the run. */
    GAPS
  }

  /**
   * A gauge that can leak: with its minimum just after the baseline, and at the end.
   *
   * @param perHour how fast it grows, if it leaks or may
   * @param rulesOutPerHour if it is steady, the slowest leak that its samples rule out
   * @param doubt why it keeps the soak from passing although there is no finding; otherwise null
   */
  public record Health(
      String gauge,
      double baseline,
      double last,
      State state,
      @Nullable Double perHour,
      @Nullable Double rulesOutPerHour,
      @Nullable String doubt) {
    /** Gauges that grow come first. */
    static List<String> doubts(List<Health> all) {
      return all.stream()
          .sorted(Comparator.comparing(Health::state))
          .flatMap(gauge -> Stream.ofNullable(gauge.doubt))
          .distinct()
          .toList();
    }
  }

  /**
   * The run's time series, in at most 1,024 buckets. NaN stands for no value.
   *
   * @param time when each bucket began
   * @param modules how many instances of each were running, on average
   */
  public record Series(
      List<Double> time,
      double end,
      Map<String, List<Double>> gauges,
      Map<String, List<Double>> modules,
      List<Double> passes,
      List<Double> failed) {}

  /**
   * The findings and suspected leaks that this module may have caused, since no other module is
   * known to have.
   */
  public List<String> suspicions(ModuleStatus module) {
    Stream<String> unowned =
        findings.stream()
            .filter(finding -> finding.module() == null && finding.kind() != Finding.Kind.DRIFT)
            .map(Finding::sentence);
    Stream<String> growing =
        health.stream()
            .filter(gauge -> gauge.state() == State.UNCLEAR)
            .filter(
                gauge ->
                    Fact.moduleOf(GaugeKey.parse(gauge.gauge()).orElseThrow(), setup.runnable())
                        .orElse(module.name())
                        .equals(module.name()))
            .flatMap(gauge -> Stream.ofNullable(gauge.doubt()));
    return module.runs() == 0 ? List.of() : Stream.concat(unowned, growing).toList();
  }

  @Override
  public List<Check> checks() {
    List<Check> checks = new ArrayList<>();
    for (Finding.Kind kind : Finding.Kind.values()) {
      List<Finding> found = findings.stream().filter(f -> f.kind() == kind).toList();
      List<String> doubts = kind == Finding.Kind.LEAK ? Health.doubts(health) : List.of();
      if (!found.isEmpty() || !doubts.isEmpty() || lookedFor(kind)) {
        checks.add(check("no " + kind, found, doubts));
      }
    }
    for (ModuleStatus module : modules) {
      if (module.runs() > 0) {
        List<Finding> own =
            findings.stream().filter(f -> module.name().equals(f.module())).toList();
        checks.add(check("module " + module.name(), own, suspicions(module)));
      }
    }
    return checks;
  }

  private boolean lookedFor(Finding.Kind kind) {
    return switch (kind) {
      case LEAK -> health.stream().anyMatch(gauge -> gauge.state() == State.STEADY);
      case MEMORY -> !health.isEmpty();
      case RESTART -> !setup.probes().isEmpty();
      case HANG, ERRORS, DRIFT -> true;
    };
  }

  private static Check check(String name, List<Finding> against, List<String> doubts) {
    if (!against.isEmpty()) {
      return new Check(
          name, Verdict.FAIL, String.join(" ", against.stream().map(Finding::sentence).toList()));
    }
    return doubts.isEmpty()
        ? new Check(name, Verdict.PASS, "Nothing was found.")
        : new Check(name, Verdict.INVALID, "Not ruled out: " + String.join(" ", doubts));
  }
}
