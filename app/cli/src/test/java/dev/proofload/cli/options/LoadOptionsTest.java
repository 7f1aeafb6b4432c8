package dev.proofload.cli.options;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.Think;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.text.Durations;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class LoadOptionsTest {
  private static final Map<String, Load> PLANNED =
      Map.of(
          "default", Load.byDefault(),
          "counted", Load.iterations(4, 25).think(Think.of(ofSeconds(1))),
          "paced", Load.users(5, ofSeconds(60)).pace(ofSeconds(2)),
          "staged",
              Load.rate(
                      Stage.ramp(0, 300, ofSeconds(20)),
                      Stage.hold(300, ofSeconds(60)).named("hold"))
                  .warmup(ofSeconds(5))
                  .users(20)
                  .maxUsers(50));

  private static Load override(String planned, String flags) {
    LoadOptions options = new LoadOptions();
    new CommandLine(options)
        .registerConverter(Duration.class, Durations::parse)
        .registerConverter(Think.class, Think::parse)
        .parseArgs(flags.split(" "));
    return options.applyTo(Plan.of(() -> user -> {}, PLANNED.get(planned))).parts().get(0).load();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          default | --users 64                     | 64    | 64 users for 10s
          default | --iterations 5                 | 10    | 10 users × 5 iterations
          default | --iterations 5 --duration 1m   | 10    | 10 users × 5 iterations for 1m
          default | --rate 0.5 --poisson           | 10000 | 0.5/s at random for 10s
          default | --rate 50 --users 7            | 7     | 50/s for 10s
          default | --rate 50 --users 7 --max-users 9 | 9  | 50/s for 10s
          counted | --users 2                      | 2     | 2 users × 25 iterations, thinking 1s
          counted | --duration 3s                  | 4     | 4 users for 3s, thinking 1s
          counted | --pace 2s                      | 4     | 4 users × 25 iterations, paced at 2s
          counted | --rate 5                       | 10000 | 5/s for 10s, thinking 1s
          paced   | --think 1s..2s                 | 5     | 5 users for 1m, thinking 1s..2s
          staged  | --scale 0.1 --warmup 0         | 5     | up to 30/s for 1m20s
          staged  | --rate 10                      | 50    | 10/s for 1m20s, after 5s of warm-up
          staged  | --users 80 --warmup 0          | 80    | up to 300/s for 1m20s
          staged  | --max-users 8 --warmup 0       | 8     | up to 300/s for 1m20s
          staged  | --users 2 --iterations 3 --warmup 0 | 2 | 2 users × 3 iterations
          """)
  void flagsOverrideThePlan(String planned, String flags, int cap, String expected) {
    Load load = override(planned, flags);
    assertThat(PhaseOutline.ScenarioOutline.of("", load).describe()).isEqualTo(expected);
    assertThat(load.cap()).isEqualTo(cap);
  }

  @Test
  void aDurationStretchesEachStageAlike() {
    assertThat(override("staged", "--duration 8s").stages())
        .containsExactly(
            Stage.ramp(0, 300, ofSeconds(2)), Stage.hold(300, ofSeconds(6)).named("hold"));
  }

  @Test
  void whatNoFlagNamesStaysAsPlanned() {
    PLANNED.forEach((name, load) -> assertThat(override(name, "--grace 1s")).isEqualTo(load));
  }
}
