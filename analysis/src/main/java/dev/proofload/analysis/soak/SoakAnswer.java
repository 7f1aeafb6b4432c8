package dev.proofload.analysis.soak;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.Answer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
   * @param runs how often it was drawn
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

  /** What became of a gauge. */
  public enum State {
    STEADY,
    LEAK,
    /** It grows, but fell once as a slow cycle would. */
    UNCLEAR,
    TOO_FEW_SAMPLES
  }

  /** A gauge that can leak: its floor just after the baseline, and at the end. */
  public record Health(String gauge, double baseline, double last, State state) {}

  /**
   * The run in at most 1,024 stretches. NaN stands for no value.
   *
   * @param time when each stretch began
   * @param modules how many instances of each were running, on average
   */
  public record Series(
      List<Double> time,
      double end,
      Map<String, List<Double>> gauges,
      Map<String, List<Double>> modules,
      List<Double> passes,
      List<Double> failed) {}

  @Override
  public List<Check> checks() {
    List<Check> checks = new ArrayList<>();
    for (Finding.Kind kind : Finding.Kind.values()) {
      checks.add(check("no " + kind, findings.stream().filter(f -> f.kind() == kind).toList()));
    }
    for (ModuleStatus module : modules) {
      if (module.runs() > 0) {
        List<Finding> own =
            findings.stream().filter(f -> module.name().equals(f.module())).toList();
        checks.add(check("module " + module.name(), own));
      }
    }
    return checks;
  }

  private static Check check(String name, List<Finding> against) {
    return against.isEmpty()
        ? new Check(name, Verdict.PASS, "Nothing was found.")
        : new Check(
            name, Verdict.FAIL, String.join(" ", against.stream().map(Finding::sentence).toList()));
  }
}
