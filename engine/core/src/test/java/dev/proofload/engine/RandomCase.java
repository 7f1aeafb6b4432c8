package dev.proofload.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.proofload.Load;
import dev.proofload.Stage;
import dev.proofload.Think;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * A small plan and a fault of the server, drawn from a seed.
 *
 * @param nodes 0 for a local run
 * @param rows the size of a {@code once} feed that each iteration reads; 0 for none
 * @param stopAfter when the run is interrupted; zero for never
 */
record RandomCase(
    long seed,
    List<Script> scripts,
    List<Limit> limits,
    Fault fault,
    int repeats,
    int nodes,
    int rows,
    Duration grace,
    Duration stopAfter) {

  /** A step, and the time that a healthy server takes for it, less up to a tenth. */
  record Call(String step, Duration usual) {}

  /**
   * A scenario.
   *
   * @param mix whether an iteration makes one of the calls, and not each in turn
   * @param pause the think time between two calls
   * @param timeout for each call; zero for none
   */
  record Script(
      String name, Load load, List<Call> calls, boolean mix, Duration pause, Duration timeout) {

    /** The longest that an iteration lasts on a healthy server. */
    Duration usual() {
      Duration sum = calls.stream().map(Call::usual).reduce(Duration.ZERO, Duration::plus);
      return sum.plus(pause);
    }

    boolean scheduled() {
      return !(load instanceof Load.Users users) || users.pace().isPositive();
    }

    @Override
    public String toString() {
      String kind =
          switch (load) {
            case Load.Users it ->
                "users, with a pace of %s and a think time of %s".formatted(it.pace(), it.think());
            case Load.Arrivals it ->
                "%s arrivals, capped at %d users"
                    .formatted(it.poisson() ? "random" : "even", it.cap());
          };
      return "%s: %s; a warm-up of %s, then %s; calls %s %s, pausing %s, with a timeout of %s"
          .formatted(
              name,
              kind,
              load.warmup(),
              load.stages().stream()
                  .map(s -> "%s %s..%s for %s".formatted(s.name(), s.from(), s.to(), s.duration()))
                  .toList(),
              mix ? "one of" : "each of",
              calls.stream().map(call -> call.step() + " " + call.usual()).toList(),
              pause,
              timeout);
    }

    boolean has(String step) {
      return calls.stream().anyMatch(call -> call.step().equals(step));
    }
  }

  /**
   * A rule. Its value is a floor for {@code rate} and otherwise a ceiling, in ms or as a share.
   *
   * @param lenient whether a healthy server meets it with room to spare
   */
  record Limit(
      String step, String figure, double value, String stage, boolean aborts, boolean lenient) {

    boolean holdsFor(double actual) {
      return figure.equals("rate") ? actual > value : actual < value;
    }

    @Override
    public String toString() {
      String bound =
          switch (figure) {
            case "rate" -> " > " + value;
            case "errors" -> " < " + Math.round(value * 100) + "%";
            default -> " < " + Math.round(value) + "ms";
          };
      return (step.isEmpty() ? "" : step + ": ")
          + figure
          + bound
          + (stage.isEmpty() ? "" : " during " + stage);
    }
  }

  enum FaultKind {
    NONE,
    /** Replies wait until the fault ends. */
    FREEZE,
    /** Each reply takes {@code size} seconds longer. */
    SLOW_DOWN,
    /** Requests queue, and {@code size} of them are served in a second. */
    OVERLOAD,
    /** The share {@code size} of the requests fails. */
    ERRORS,
    /** The share {@code size} of the requests is never answered. */
    SILENCE
  }

  /**
   * What goes wrong in one phase, between two times since its first request.
   *
   * @param step empty for all steps
   */
  record Fault(
      FaultKind trouble, double size, String step, int phase, Duration from, Duration until) {

    @Override
    public String toString() {
      return trouble == FaultKind.NONE
          ? "a healthy server"
          : "%s of size %s for %s, from %s to %s in phase %d"
              .formatted(
                  trouble, size, step.isEmpty() ? "all steps" : step, from, until, phase + 1);
    }
  }

  static RandomCase of(long seed) {
    return new Generator(new SplittableRandom(seed).split()).draw(seed);
  }

  @Override
  public String toString() {
    return """
    seed %d: phases %d, nodes %d, grace %s, rows in the feed %d, stopped after %s
    %s
      rules: %s; abort unless: %s
      %s\
    """
        .formatted(
            seed,
            repeats,
            nodes,
            grace,
            rows,
            stopAfter,
            scripts.stream().map(script -> "  " + script).collect(Collectors.joining("\n")),
            limits.stream().filter(limit -> !limit.aborts()).toList(),
            limits.stream().filter(Limit::aborts).toList(),
            fault)
        .replaceAll("PT([\\d.]+)S", "$1 s");
  }

  private static final class Generator {
    private final SplittableRandom random;
    private final Duration warmup;
    private final List<Stage> shape = new ArrayList<>();
    private final List<Script> scripts = new ArrayList<>();

    Generator(SplittableRandom random) {
      this.random = random;
      warmup = ofSeconds(oneOf(0, 0, 1, 2));
      if (chance(0.4)) {
        shape.add(Stage.ramp(oneOf(0., 0.5, 1.), 1, ofMillis(oneOf(1500, 2000))).named("up"));
      }
      shape.add(Stage.hold(1, ofMillis(oneOf(2000, 3500, 5000, 8000))).named("hold"));
      if (chance(0.15)) {
        shape.add(Stage.ramp(1, oneOf(0., 0.5), ofSeconds(2)).named("down"));
      }
    }

    RandomCase draw(long seed) {
      scripts.add(script("a"));
      if (chance(0.35)) {
        scripts.add(script("b"));
      }
      List<Limit> limits = new ArrayList<>();
      for (int left = oneOf(0, 1, 1, 1, 2, 3); left > 0; left--) {
        limits.add(limit());
      }
      int repeats = chance(0.12) ? oneOf(2, 3) : 1;
      return new RandomCase(
          seed,
          scripts,
          limits.stream().distinct().toList(),
          fault(random.nextInt(repeats)),
          repeats,
          chance(0.12) ? oneOf(2, 3) : 0,
          chance(0.15) ? oneOf(10, 40, 100, 5000) : 0,
          ofSeconds(oneOf(4, 4, 6, 12)),
          chance(0.08) ? moment().plusMillis(100) : Duration.ZERO);
    }

    private Script script(String name) {
      List<Call> calls = new ArrayList<>();
      for (int i = oneOf(1, 1, 2); i > 0; i--) {
        calls.addFirst(new Call(name + i, ofMillis(oneOf(20, 50, 50, 120, 120, 400, 1000))));
      }
      boolean mix = calls.size() > 1 && chance(0.5);
      Duration pause = ofMillis(calls.size() > 1 && !mix ? oneOf(0, 0, 200, 1500) : 0);
      Duration timeout = ofMillis(oneOf(0, 0, 0, 1500, 3000));
      return new Script(name, load().warmup(warmup), calls, mix, pause, timeout);
    }

    private Load load() {
      // Powers of two, so that no rounding decides whether a paced user is at work in a ramp.
      Load.Users users = Load.users(stages(oneOf(2, 2, 4, 4, 8)));
      Load.Arrivals arrivals = Load.rate(stages(oneOf(2, 10, 20, 30)));
      return switch (random.nextInt(7)) {
        case 0, 4 -> users;
        case 1 -> users.think(new Think(ofMillis(50), ofMillis(oneOf(50, 300, 1500))));
        case 2 -> users.pace(ofMillis(oneOf(250, 500, 1000)));
        case 3 -> arrivals.maxUsers(oneOf(3, 6, 12));
        // The oracle finds a phase's beginning from the first scenario's first due time.
        default -> arrivals.poisson(!scripts.isEmpty() && chance(0.5));
      };
    }

    private Stage[] stages(int peak) {
      return shape.stream()
          .map(s -> new Stage(s.name(), s.from() * peak, s.to() * peak, s.duration()))
          .toArray(Stage[]::new);
    }

    private Limit limit() {
      String step = oneOf("", "", "*", anyStep());
      boolean aborts = chance(0.12);
      String stage = !aborts && chance(0.35) ? oneOf(shape).name() : "";
      String figure =
          oneOf("max", "max", "p99", "p99", "p95", "p50", "mean", "errors", "rate", "rate");
      if (figure.equals("errors")) {
        return new Limit(step, figure, oneOf(0.01, 0.1, 0.5), stage, aborts, true);
      } else if (figure.equals("rate")) {
        double rate = scripts.stream().mapToDouble(script -> usualRate(script, step, stage)).sum();
        double floor = Math.rint(rate * oneOf(50, 80, 93, 120)) / 100;
        return new Limit(step.equals("*") ? "" : step, figure, floor, stage, false, false);
      }
      long usual = scripts.stream().mapToLong(s -> s.usual().toMillis()).max().orElseThrow();
      double factor = oneOf(0.5, 1.5, 1.5, 1.5, 4., 4., 10.);
      return new Limit(step, figure, Math.rint(usual * factor), stage, aborts, factor > 1);
    }

    /** Roughly, to put the floors of rules near it. */
    private static double usualRate(Script script, String step, String stage) {
      double level =
          script.load().stages().stream()
              .filter(each -> stage.isEmpty() || each.name().equals(stage))
              .mapToDouble(each -> (each.from() + each.to()) / 2)
              .average()
              .orElseThrow();
      if (script.load() instanceof Load.Users users) {
        Duration cycle = script.usual().plus(users.think().most());
        level *= 1000.0 / Math.max(cycle.toMillis(), users.pace().toMillis());
      }
      return step.length() < 2 ? level : !script.has(step) ? 0 : script.mix() ? level / 2 : level;
    }

    private Fault fault(int phase) {
      FaultKind trouble =
          chance(0.35) ? oneOf(FaultKind.NONE, FaultKind.FREEZE) : oneOf(FaultKind.values());
      double size =
          switch (trouble) {
            case NONE, FREEZE -> 0;
            case SLOW_DOWN -> oneOf(0.1, 0.5, 2.);
            case OVERLOAD -> oneOf(1, 5, 12, 25);
            case ERRORS, SILENCE -> oneOf(0.05, 0.3, 1., 1.);
          };
      Duration from = chance(0.25) ? Duration.ZERO : moment();
      Duration lasting = ofMillis(chance(0.35) ? 50_000 : random.nextInt(200, 7000));
      return new Fault(trouble, size, oneOf("", "", anyStep()), phase, from, from.plus(lasting));
    }

    /** Half of all moments lie just before the end of the warm-up or of a stage. */
    private Duration moment() {
      List<Long> ends = new ArrayList<>(List.of(warmup.toMillis()));
      shape.forEach(stage -> ends.add(ends.getLast() + stage.duration().toMillis()));
      long nearEnd = Math.max(0, oneOf(ends) - random.nextInt(1, 400));
      return ofMillis(chance(0.5) ? nearEnd : random.nextLong(ends.getLast()));
    }

    private String anyStep() {
      return oneOf(oneOf(scripts).calls()).step();
    }

    private boolean chance(double share) {
      return random.nextDouble() < share;
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
      return choices[random.nextInt(choices.length)];
    }

    private <T> T oneOf(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
