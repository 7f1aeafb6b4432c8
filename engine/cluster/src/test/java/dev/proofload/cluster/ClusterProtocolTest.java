package dev.proofload.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.distributed.CoordinatorMessage;
import dev.proofload.distributed.NodeMessage;
import dev.proofload.engine.Run;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Window;
import dev.proofload.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ClusterProtocolTest {
  @Property(seed = "1", tries = 200)
  void anyNumbersArrive(@ForAll long[] numbers) {
    assertThat(ClusterProtocol.read(ClusterProtocol.write(numbers), long[].class))
        .isEqualTo(numbers);
  }

  @Test
  void aRunsIntervalsAndResultArriveWhole() {
    List<Interval> intervals = new ArrayList<>();
    Plan plan =
        Plan.of(
            () ->
                user -> {
                  user.count("orders");
                  user.step("outer", () -> user.step("inner", () -> {}));
                  user.step("fails", () -> assertThat(user.iteration()).isEven());
                },
            Load.iterations(2, 20));
    Result result =
        new Run(plan)
            .execute(
                entry -> {
                  if (entry instanceof Interval interval) {
                    intervals.add(interval);
                  }
                });

    for (Interval interval : intervals) {
      ClusterProtocol.Notification sent =
          new ClusterProtocol.Reported(new NodeMessage.Figures(interval, true));
      assertThat(
              Json.pretty(
                  ClusterProtocol.read(
                      ClusterProtocol.write(sent), ClusterProtocol.Notification.class)))
          .isEqualTo(Json.pretty(sent));
    }
    assertThat(result.errors()).isNotEmpty();
    CoordinatorMessage open = new CoordinatorMessage.Open(result.phases().getFirst());
    assertThat(ClusterProtocol.read(ClusterProtocol.write(open), CoordinatorMessage.class))
        .isEqualTo(open);
  }

  @Test
  void aHundredTimesTheRequestsTakeNoMoreThanTheirHistogram() {
    assertThat(bytesFor(1_000_000)).isLessThan(bytesFor(10_000) * 11 / 10).isLessThan(8000);
  }

  /** Latencies from 1 to 8 ms. */
  private static int bytesFor(int requests) {
    Window window = new Window();
    Random random = new Random(1);
    for (int i = 0; i < requests; i++) {
      long nanos = random.nextLong(1_000_000, 8_000_000);
      window.step("a", false).add(Outcomes.Status.OK, nanos, nanos, nanos);
    }
    return ClusterProtocol.write(
            new Interval(0, 1, 1, 1, 0, Map.of("", window), Map.of(), List.of()))
        .length;
  }
}
