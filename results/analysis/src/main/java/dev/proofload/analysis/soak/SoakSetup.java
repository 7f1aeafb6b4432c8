package dev.proofload.analysis.soak;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A soak's parameters, as {@code run.json} keeps them.
 *
 * @param baseline the time at the start in which growth is not judged
 * @param mttf the mean time to failure that must be shown; zero for none
 * @param modules empty for an ordinary plan
 * @param system what the machine is, by heading
 */
public record SoakSetup(
    Test test,
    Duration duration,
    Duration moduleTime,
    int concurrent,
    Duration reportEvery,
    Duration hangAfter,
    Duration baseline,
    String memoryLimit,
    boolean freeze,
    Duration mttf,
    List<Listed> modules,
    List<String> probes,
    Map<String, String> system) {
  /** The name of this kind of run. */
  public static final String KIND = "soak";

  /** The type of soak test. */
  public enum Test {
    INTEGRATION,
    MTTF,
    QUALIFY
  }

  /**
   * One module.
   *
   * @param skipped why it does not run here; null if it does
   */
  public record Listed(String name, double weight, Duration minTime, @Nullable String skipped) {}

  /** The names of the modules that can run. */
  public List<String> runnable() {
    return modules.stream().filter(m -> m.skipped() == null).map(Listed::name).toList();
  }
}
