package dev.proofload.jvm;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Think;
import org.junit.jupiter.api.Test;

class JvmCommandTest {
  private static GcTuning tuning(Load... loads) {
    Plan plan = Plan.of(() -> user -> {}, loads[0]);
    return GcTuning.of(loads.length == 1 ? plan : plan.and("other", () -> user -> {}, loads[1]));
  }

  @Test
  void anyScheduleInAPlanGetsShortPauses() {
    Load.Users flatOut = Load.users(64, ofSeconds(1));
    assertThat(tuning(flatOut)).isEqualTo(GcTuning.THROUGHPUT);
    assertThat(tuning(flatOut.pace(ofSeconds(1)))).isEqualTo(GcTuning.SHORT_PAUSES);
    assertThat(tuning(flatOut, Load.rate(1, ofSeconds(1)))).isEqualTo(GcTuning.SHORT_PAUSES);
  }

  @Test
  void usersWhoOnlyThinkGetTheSmallerHeap() {
    Load.Users thinking = Load.users(10_000, ofSeconds(1)).think(Think.of(ofSeconds(1)));
    assertThat(tuning(thinking)).isEqualTo(GcTuning.THINKERS);
    assertThat(tuning(thinking, Load.rate(1, ofSeconds(1)))).isEqualTo(GcTuning.SHORT_PAUSES);
  }

  @Test
  void theMethodsThatTheJitIsToldOfExist() throws ClassNotFoundException {
    assertThat(String.join(" ", JvmCommand.JIT_OPTIONS))
        .contains("engine.executor.VirtualUser::root", "engine.executor.*::iterateOrWait");
    assertThat(Class.forName("dev.proofload.engine.executor.VirtualUser"))
        .hasDeclaredMethods("root");
    assertThat(Class.forName("dev.proofload.engine.executor.UserLoop"))
        .hasDeclaredMethods("iterateOrWait");
  }

  @Test
  void theUsersCollectorOrHeapReplacesOurs() {
    GcTuning tuning = GcTuning.SHORT_PAUSES;
    assertThat(new JvmCommand(tuning, "", "").arguments())
        .containsAll(tuning.collector())
        .containsAll(tuning.heap());
    assertThat(new JvmCommand(tuning, " -Xmx100m  -Da=b ", "").arguments())
        .containsAll(tuning.collector())
        .containsSequence("-Xmx100m", "-Da=b", "-cp")
        .doesNotContainAnyElementsOf(tuning.heap());
    assertThat(new JvmCommand(tuning, "", "-XX:+UseG1GC").arguments())
        .doesNotContain("-XX:+UseG1GC")
        .doesNotContainAnyElementsOf(tuning.collector())
        .doesNotContainAnyElementsOf(tuning.heap());
  }
}
