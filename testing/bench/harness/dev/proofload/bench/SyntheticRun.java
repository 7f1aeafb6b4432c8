package dev.proofload.bench;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.MethodName;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Window;
import dev.proofload.runfolder.RunWriter;
import dev.proofload.spi.RunKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Writes the folder of a run that would take too long to send. Its times are log-normal.
 *
 * @param rate iterations a second, each of which takes every step and calls every method
 * @param gauges above 0 makes it a soak, whose steps are its modules and whose gauges all rise
 */
record SyntheticRun(int seconds, int steps, int rate, int methods, int gauges) {
  private static final int SLOTS = 4;
  private static final int MODULE_SECONDS = 300;

  Path write(Path folder, int release) {
    Plan plan =
        Plan.of(() -> user -> {}, Load.rate(rate, Duration.ofSeconds(seconds)))
            .label("release", "1." + release)
            .using(gauges > 0 ? soak() : RunKind.RUN);
    var random = new SplittableRandom(folder.getFileName().toString().hashCode());
    int[] slots = new int[SLOTS];
    RunWriter.create(folder, plan)
        .record(
            history -> {
              history.accept(PhaseOutline.of(plan));
              for (int second = 0; second < seconds; second++) {
                List<Event> events = gauges > 0 ? rotateModules(second, slots, random) : List.of();
                int[] active = gauges > 0 ? slots : IntStream.range(0, steps).toArray();
                var windows = Map.of("", window(active, random));
                history.accept(
                    new Interval(second, 1, 1, 4, rate, windows, gauges(second, random), events));
              }
              history.accept(new HistoryEntry.End(List.of()));
            });
    return folder;
  }

  private Window window(int[] active, SplittableRandom random) {
    Window window = new Window();
    for (int iteration = 0; iteration < rate; iteration++) {
      long lag = random.nextLong(20_000, 200_000);
      window.lag().add(lag);
      long all = 0;
      for (int step : active) {
        long nanos = time(2e6 * (1 + step % 50), random);
        add(window.step(name(step), false), nanos, all == 0 ? lag : 0);
        all += nanos;
      }
      add(window.started(), all, lag);
      for (int method = 0; method < methods; method++) {
        long nanos = time(1e4 * (1 + method % 100), random);
        var name = new MethodName("com.acme.Service" + method / 10, "method" + method);
        window.methods().of(name).add(nanos, nanos / 2);
      }
    }
    window.coverSeconds(1);
    return window;
  }

  private static void add(Outcomes outcomes, long nanos, long lag) {
    outcomes.addCompleted(1);
    outcomes.add(Outcomes.Status.OK, nanos + lag, nanos, nanos);
  }

  private static long time(double median, SplittableRandom random) {
    return (long) (median * Math.exp(random.nextGaussian() / 3));
  }

  private static String name(int step) {
    return "GET /page/" + step;
  }

  private Map<String, Double> gauges(int second, SplittableRandom random) {
    Map<String, Double> values = new HashMap<>(Map.of(Interval.CPU, random.nextDouble(0.1, 0.2)));
    for (int gauge = 0; gauge < gauges; gauge++) {
      values.put("pid:1 pool" + gauge + "_mb", 100 + second / 500.0 + random.nextDouble(5));
    }
    return values;
  }

  /** Draws the next module for each slot whose time is up. */
  private List<Event> rotateModules(int second, int[] slots, SplittableRandom random) {
    List<Event> events = new ArrayList<>();
    for (int slot = 0; slot < SLOTS && second % MODULE_SECONDS == 0; slot++) {
      if (second > 0) {
        events.add(new Fact.Ended(name(slots[slot]), slot, second, false, "").event());
      }
      slots[slot] = random.nextInt(steps);
      events.add(new Fact.Began(name(slots[slot]), slot, second).event());
    }
    return events;
  }

  private RunKind soak() {
    Duration turn = Duration.ofSeconds(MODULE_SECONDS);
    Duration none = Duration.ZERO;
    var modules =
        IntStream.range(0, steps).mapToObj(n -> new SoakSetup.Listed(name(n), 1, none, null));
    // spotless:off
    return RunKind.of(
        SoakSetup.KIND,
        new SoakSetup(
            SoakSetup.Test.INTEGRATION,
            Duration.ofSeconds(seconds),
            turn,
            SLOTS,
            turn,
            turn,
            none,
            "90%",
            false,
            none,
            modules.toList(),
            List.of(),
            Map.of()));
    // spotless:on
  }
}
