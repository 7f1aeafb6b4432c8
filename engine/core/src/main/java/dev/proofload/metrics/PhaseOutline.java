package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.Think;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A phase's plan as plain data: what verdicts and reports need, without secrets. */
public record PhaseOutline(
    List<ScenarioOutline> scenarios,
    List<String> rules,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> abortRules,
    double grace)
    implements HistoryEntry {
  public PhaseOutline {
    abortRules = List.copyOf(Objects.requireNonNullElse(abortRules, List.of()));
    scenarios = List.copyOf(scenarios);
    rules = List.copyOf(rules);
  }

  /** A stage, with its length in seconds. */
  public record StageOutline(String name, double from, double to, double seconds) {}

  /**
   * A scenario and its load. Times are in seconds, and 0 stands for none.
   *
   * @param open whether the levels are arrivals per second, or users
   */
  public record ScenarioOutline(
      String name,
      boolean open,
      boolean poisson,
      List<StageOutline> stages,
      double warmup,
      String think,
      double pace,
      long iterations,
      int cap) {

    public static ScenarioOutline of(String name, Load load) {
      return new ScenarioOutline(
          Text.plain(name),
          load instanceof Load.Arrivals,
          load instanceof Load.Arrivals arrivals && arrivals.poisson(),
          load.stages().stream().map(PhaseOutline::stageOutline).toList(),
          seconds(load.warmup()),
          load.think().equals(Think.NONE) ? "" : load.think().toString(),
          load instanceof Load.Users users ? seconds(users.pace()) : 0,
          load instanceof Load.Users users ? users.iterations() : 0,
          load.cap());
    }

    public double peak() {
      return stages.stream().mapToDouble(s -> Math.max(s.from(), s.to())).max().orElse(0);
    }

    /** The most iterations per second that a schedule asks for; 0 with no schedule. */
    public double peakRate() {
      return open ? peak() : pace > 0 ? peak() / pace : 0;
    }

    /** The measured time; infinite when only iterations end the load. */
    public double duration() {
      double total = stages.stream().mapToDouble(StageOutline::seconds).sum();
      return total >= seconds(Load.FOREVER) ? Double.POSITIVE_INFINITY : total;
    }

    /** As in {@code 50/s for 1m after 10s of warm-up}. */
    public String describe() {
      boolean level = stages.stream().allMatch(s -> s.from() == peak() && s.to() == peak());
      return (level ? "" : "up to ")
          + (open
              ? Numbers.rate(peak())
              : cap == 0 ? "an unknown load" : Numbers.count((long) peak(), "user"))
          + (poisson ? " at random" : "")
          + (iterations > 0 ? " × " + Numbers.count(iterations, "iteration") : "")
          + (Double.isFinite(duration()) ? " for " + time(duration()) : "")
          + (pace > 0 ? ", paced at " + time(pace) : "")
          + (think.isEmpty() ? "" : ", thinking " + think)
          + (warmup > 0 ? ", after " + time(warmup) + " of warm-up" : "");
    }
  }

  public static PhaseOutline of(Plan plan) {
    return of(plan, plan.parts().stream().map(Plan.Part::name).toList());
  }

  /** With the names that the scenarios turned out to have. */
  public static PhaseOutline of(Plan plan, List<String> names) {
    var next = names.iterator();
    return new PhaseOutline(
        plan.parts().stream().map(part -> ScenarioOutline.of(next.next(), part.load())).toList(),
        plan.rules(),
        plan.abortRules(),
        seconds(plan.grace()));
  }

  /** The planned time with the warm-up; infinite when only iterations end a load. */
  public double length() {
    return scenarios.stream().mapToDouble(part -> part.warmup() + part.duration()).max().orElse(0);
  }

  public String describe() {
    return scenarios.stream()
        .map(part -> (scenarios.size() > 1 ? part.name() + ": " : "") + part.describe())
        .collect(Collectors.joining("; "));
  }

  private static StageOutline stageOutline(Stage stage) {
    return new StageOutline(stage.name(), stage.from(), stage.to(), seconds(stage.duration()));
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }

  private static String time(double seconds) {
    return Durations.format(Duration.ofNanos(Math.round(seconds * 1e6) * 1000));
  }
}
