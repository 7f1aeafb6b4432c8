package dev.proofload.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.cli.command.load.RunCommand;
import dev.proofload.text.Durations;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The parser must not reset any group of options when a flag is given again. */
class SharedOptionsTest {
  @Test
  void repeatedAndInterleavedFlagsAreAllKept() {
    RunCommand run = new RunCommand();
    CommandLine parser = new CommandLine(run).registerConverter(Duration.class, Durations::parse);
    String args =
        "http://127.0.0.1/ --label a=1 --warmup 2s --require p99<1s --poisson --duration 1s -XPUT"
            + " --rate 5 --seed 3 --duration=7s --label b=2 --rate 9 --seed 4 --poisson"
            + " --require p50<1s --max-users 6 --request DELETE";
    parser.parseArgs(RepeatedFlags.keepLast(parser.getCommandSpec(), args.split(" ")));

    Plan plan = run.plan();

    assertThat(plan.labels()).isEqualTo(Map.of("a", "1", "b", "2"));
    assertThat(plan.rules()).hasSize(2);
    assertThat(plan.title()).startsWith("DELETE ");
    assertThat(plan.seed()).isEqualTo(4);
    Load.Arrivals load = (Load.Arrivals) plan.parts().getFirst().load();
    assertThat(load.warmup()).hasSeconds(2);
    assertThat(load.duration()).hasSeconds(7);
    assertThat(load.peak()).isEqualTo(9);
    assertThat(load.poisson()).isTrue();
    assertThat(load.maxUsers()).isEqualTo(6);
  }
}
