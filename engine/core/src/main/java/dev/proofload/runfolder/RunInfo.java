package dev.proofload.runfolder;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.spi.RunKind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What was run, as {@code run.json} holds it.
 *
 * @param started the wall clock's time, which no metric depends on
 * @param source the plan as it was written, with its placeholders unresolved
 * @param settings their names only, since any value may be a secret
 * @param against the name of the reference that the run must be compared with, if there is one
 */
public record RunInfo(
    int format,
    RunKind kind,
    String title,
    String started,
    long seed,
    Map<String, String> labels,
    PhaseOutline plan,
    String source,
    List<String> settings,
    Map<String, String> environment,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String against) {

  private static final String IMPORTED = "imported from";

  public static RunInfo of(Plan plan) {
    Map<String, String> environment = new TreeMap<>();
    environment.put("proofload", version());
    environment.put("java", Runtime.version().toString());
    environment.put("os", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
    environment.put("processors", "" + Runtime.getRuntime().availableProcessors());
    return new RunInfo(
        Result.FORMAT,
        RunKind.of(plan),
        plan.title(),
        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
        plan.seed(),
        plan.labels(),
        PhaseOutline.of(plan),
        plan.source(),
        List.copyOf(plan.settings().keySet()),
        environment,
        null);
  }

  /**
   * Describes a run imported from another tool, which has no seed and no details of this machine.
   */
  public static RunInfo imported(
      String format,
      RunKind kind,
      String title,
      Instant started,
      Map<String, String> labels,
      PhaseOutline plan) {
    return new RunInfo(
        Result.FORMAT,
        kind,
        title,
        started.truncatedTo(ChronoUnit.SECONDS).toString(),
        0,
        labels,
        plan,
        "",
        List.of(),
        new TreeMap<>(Map.of("proofload", version(), IMPORTED, format)),
        null);
  }

  public RunInfo comparedWith(String reference) {
    return new RunInfo(
        format, kind, title, started, seed, labels, plan, source, settings, environment, reference);
  }

  public boolean wasImported() {
    return environment.containsKey(IMPORTED);
  }

  public static String version() {
    return Objects.requireNonNullElse(Plan.class.getPackage().getImplementationVersion(), "dev");
  }
}
