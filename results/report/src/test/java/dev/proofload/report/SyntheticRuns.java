package dev.proofload.report;

import static java.time.Duration.ofSeconds;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.analysis.soak.Fact;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Window;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.runfolder.RunWriter;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.RunKind;
import dev.proofload.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * Makes up the history of a plan against a server that slows down near 100 iterations a second, and
 * that restarts in a phase's 40th second.
 */
public final class SyntheticRuns {
  public static final String HOSTILE =
      "</script><img src=x onerror=alert(1)>\"' ]]> =1+1, &amp; | [a](http://b.test) *c* @d";
  public static final List<String> STEPS = List.of("GET /items/{id}", "GET /search", "POST /pay");

  private static final int RESTART = 39;
  private static final double[] MILLIS = {0.6, 35, 8};

  private SyntheticRuns() {}

  /** 5 s of warm-up, a ramp of 15 s and 40 s at 60/s. */
  public static Plan staged(String hold) {
    Load load =
        Load.rate(
                Stage.ramp(20, 60, ofSeconds(15)).named("ramp"),
                Stage.hold(60, ofSeconds(40)).named(hold))
            .warmup(ofSeconds(5));
    return idle(load).require("p95 < 250ms", "p99 < 300ms");
  }

  public static Plan idle(Load load) {
    return Plan.of(() -> user -> {}, load);
  }

  public static RunFolder simulate(Path folder, Plan plan, List<String> steps) {
    List<HistoryEntry> entries = new ArrayList<>();
    ResultAggregator aggregator = new ResultAggregator();
    Random random = new Random(1);
    Optional<Plan> next = PhaseDirector.of(plan).next(plan, List.of());
    for (; next.isPresent(); next = PhaseDirector.of(plan).next(plan, aggregator.phases())) {
      PhaseOutline outline = PhaseOutline.of(next.get());
      List<HistoryEntry> phase = new ArrayList<>(List.of(outline));
      for (int second = 0; second < outline.length(); second++) {
        phase.add(second(outline.scenarios().getFirst(), second, steps, random));
      }
      phase.forEach(aggregator.andThen(entries::add));
    }
    entries.add(new HistoryEntry.End(List.of()));
    return write(folder, plan, entries);
  }

  /** Ten minutes of two modules in turn, of which the named one leaks. */
  static RunFolder soak(Path folder, String leaky) {
    Duration time = Duration.ofMinutes(10);
    List<String> modules = List.of("browse", leaky);
    SoakSetup setup =
        new SoakSetup(
            SoakSetup.Test.INTEGRATION,
            time,
            ofSeconds(20),
            1,
            time,
            time,
            Duration.ZERO,
            "90%",
            false,
            Duration.ZERO,
            modules.stream().map(m -> new SoakSetup.Listed(m, 1, Duration.ZERO, null)).toList(),
            List.of("shop"),
            Map.of("host", leaky));
    Plan plan =
        idle(Load.users(1, time)).using(RunKind.of(SoakSetup.KIND, setup)).describedAs(leaky, "");
    List<HistoryEntry> entries = new ArrayList<>(List.of(PhaseOutline.of(plan)));
    Random random = new Random(1);
    double megabytes = 200;
    for (int second = 0; second < time.toSeconds(); second++) {
      String module = modules.get(second / 20 % 2);
      megabytes += module.equals(leaky) ? 1 : 0;
      Window window = new Window();
      iterate(window, List.of(module), 10, 0, false, random);
      window.coverSeconds(1);
      List<Event> facts = new ArrayList<>();
      if (second % 20 == 0) {
        facts.add(new Fact.Began(module, 0, second).event());
      } else if (second % 20 == 19) {
        facts.add(new Fact.Ended(module, 0, second + 1, false, leaky).event());
      }
      var gauges = Map.of("shop memory_mb", megabytes + random.nextDouble(3));
      entries.add(new Interval(second, 1, 1, 1, 0, Map.of("", window), gauges, facts));
    }
    entries.add(new HistoryEntry.End(List.of()));
    return write(folder, plan, entries);
  }

  public static RunFolder write(Path folder, Plan plan, List<HistoryEntry> entries) {
    RunWriter.create(folder, plan);
    try {
      Files.write(
          folder.resolve("intervals.jsonl"),
          entries.stream().map(Json.MAPPER::writeValueAsString).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return RunFolder.open(folder);
  }

  private static Interval second(
      PhaseOutline.ScenarioOutline part, int second, List<String> steps, Random random) {
    String stage = Stage.WARMUP;
    double level = part.stages().getFirst().from();
    double into = second - part.warmup();
    for (PhaseOutline.StageOutline span : part.stages()) {
      if (into >= 0 && into < span.seconds()) {
        stage = span.name();
        level = span.from() + (span.to() - span.from()) * into / span.seconds();
      }
      into -= span.seconds();
    }
    double crowding = 1 + 0.1 * (level - 1) + 0.01 * level * (level - 1);
    long iterations = Math.round(part.open() ? level : 20 * level / crowding);
    double slowdown = part.open() ? 1 + Math.pow(level / 100, 4) : crowding;
    boolean restart = second == RESTART;
    Window window = new Window();
    for (int i = 0; i < iterations; i++) {
      long wait = restart && part.open() ? 15_000_000L * i : 0;
      iterate(window, steps, slowdown, wait, restart && i % 4 == 0, random);
    }
    window.coverSeconds(1);
    return new Interval(
        second,
        1,
        stage.equals(Stage.WARMUP) ? 0 : 1,
        (int) (part.open() ? level / 10 + (restart ? 9 : 1) : level),
        part.open() ? iterations : 0,
        Map.of(stage, window),
        Map.of(Interval.CPU, level / 400, "shop heap_mb", 200.0 + 9 * (second % 11)),
        restart
            ? List.of(new Event(Event.Kind.RESTART, steps.getLast() + " restarted."))
            : List.of());
  }

  private static void iterate(
      Window window, List<String> steps, double slowdown, long wait, boolean fails, Random random) {
    long all = 0;
    for (int n = 0; n < steps.size(); n++) {
      long nanos = (long) (MILLIS[n % 3] * 1e6 * slowdown * Math.exp(random.nextGaussian() / 4));
      boolean last = n == steps.size() - 1;
      record(window.step(steps.get(n), false), fails && last, n == 0 ? wait : 0, nanos);
      all += nanos;
    }
    record(window.started(), fails, wait, all);
    if (fails) {
      window.error(new Result.ErrorCount(steps.getLast(), "HTTP 503", 1, steps.getLast(), 7));
    }
  }

  private static void record(Outcomes outcomes, boolean fails, long wait, long nanos) {
    outcomes.addCompleted(1);
    outcomes.add(
        fails ? Outcomes.Status.FAILED : Outcomes.Status.OK, wait + nanos, nanos, wait + nanos);
  }
}
