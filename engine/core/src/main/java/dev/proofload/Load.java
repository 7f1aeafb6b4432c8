package dev.proofload;

import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import java.time.Duration;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** How much work, over time: users who repeat it, or arrivals on a schedule. */
public sealed interface Load {
  /** The duration of a load that ends by its iterations, and the longest that any time can be. */
  Duration FOREVER = Durations.MAX;

  int MOST_USERS = 1_000_000;
  int MOST_PER_SECOND = 10_000_000;
  int MOST_STAGES = 1000;

  /** The load used when none is given: 10 users for 10 s. */
  static Users byDefault() {
    return users(10, Duration.ofSeconds(10));
  }

  /** Users who each start an iteration when their last one has ended. */
  static Users users(int users, Duration duration) {
    return users(Stage.hold(users, duration));
  }

  static Users users(Stage... stages) {
    return new Users(List.of(stages), Duration.ZERO, Think.NONE, Duration.ZERO, 0);
  }

  /** Users who each do a number of measured iterations, however long that takes. */
  static Users iterations(int users, long each) {
    return users(users, FOREVER).iterations(each);
  }

  /** Iterations that start at a constant rate, however slowly the target responds. */
  static Arrivals rate(double perSecond, Duration duration) {
    return rate(Stage.hold(perSecond, duration));
  }

  static Arrivals rate(Stage... stages) {
    return new Arrivals(List.of(stages), Duration.ZERO, Think.NONE, false, 0, 0);
  }

  List<Stage> stages();

  /** Unmeasured time before the first stage. */
  Duration warmup();

  /** The think time after each iteration. */
  Think think();

  /** The most users that this load can have. */
  int cap();

  Load stages(List<Stage> stages);

  Load warmup(Duration warmup);

  Load think(Think think);

  /** The same shape at another level: 0.1 is a tenth of the users or of the rate. */
  Load scaled(double factor);

  /** The measured time. */
  default Duration duration() {
    return stages().stream().map(Stage::duration).reduce(Duration.ZERO, Duration::plus);
  }

  /** The same shape over another measured time: each stage is scaled by the same factor. */
  default Load lasting(Duration time) {
    Duration whole = duration();
    if (time.equals(whole)) {
      return this;
    }
    return stages(
        stages().stream()
            .map(
                stage -> {
                  double share = (double) stage.duration().toNanos() / whole.toNanos();
                  Duration part = Duration.ofNanos(Math.round(share * time.toNanos()));
                  return new Stage(stage.name(), stage.from(), stage.to(), part);
                })
            .toList());
  }

  /** The highest level of any stage. */
  default double peak() {
    return stages().stream().mapToDouble(Stage::peak).max().orElse(0);
  }

  /**
   * A closed model: each user starts an iteration after its last one has ended.
   *
   * @param pace the time from one iteration's due time to the next; zero for none
   * @param iterations measured iterations per user; zero for no limit
   */
  record Users(List<Stage> stages, Duration warmup, Think think, Duration pace, long iterations)
      implements Load {
    public Users {
      stages = checked(stages, warmup, MOST_USERS, "users");
      Durations.check("pace", pace);
      for (Stage stage : stages) {
        if (stage.from() % 1 != 0 || stage.to() % 1 != 0) {
          throw new BadInput("Users come whole: " + stage.from() + ".." + stage.to() + " is not.");
        }
      }
      if (pace.isPositive() && !think.equals(Think.NONE)) {
        throw new BadInput("A pace and a think time both set the gap between iterations. Use one.");
      }
    }

    @Override
    public int cap() {
      return (int) peak();
    }

    @Override
    public Users stages(List<Stage> stages) {
      return new Users(stages, warmup, think, pace, iterations);
    }

    @Override
    public Users warmup(Duration warmup) {
      return new Users(stages, warmup, think, pace, iterations);
    }

    @Override
    public Users think(Think think) {
      return new Users(stages, warmup, think, pace, iterations);
    }

    public Users pace(Duration pace) {
      return new Users(stages, warmup, think, pace, iterations);
    }

    public Users iterations(long each) {
      if (each < 1) {
        throw new BadInput("A user cannot do " + each + " iterations. Give 1 or more.");
      }
      return new Users(stages, warmup, think, pace, each);
    }

    @Override
    public Users scaled(double factor) {
      return stages(mapped(stages, level -> whole(level, factor)));
    }
  }

  /**
   * An open model: iterations arrive on a schedule, and a pool of users runs them.
   *
   * @param users how many are started beforehand; zero for up to 10
   * @param maxUsers the cap; zero for {@code users}, or 10,000 when that is zero too
   */
  record Arrivals(
      List<Stage> stages, Duration warmup, Think think, boolean poisson, int users, int maxUsers)
      implements Load {
    public Arrivals {
      stages = checked(stages, warmup, MOST_PER_SECOND, "arrivals per second");
      if (maxUsers > 0 && users > maxUsers) {
        throw new BadInput(
            "%s users are more than the cap of %s. Raise --max-users or lower --users."
                .formatted(users, maxUsers));
      }
    }

    @Override
    public int cap() {
      return maxUsers > 0 ? maxUsers : users > 0 ? users : 10_000;
    }

    @Override
    public Arrivals stages(List<Stage> stages) {
      return new Arrivals(stages, warmup, think, poisson, users, maxUsers);
    }

    @Override
    public Arrivals warmup(Duration warmup) {
      return new Arrivals(stages, warmup, think, poisson, users, maxUsers);
    }

    @Override
    public Arrivals think(Think think) {
      return new Arrivals(stages, warmup, think, poisson, users, maxUsers);
    }

    /** Whether gaps are random, as between independent customers, or even. */
    public Arrivals poisson(boolean poisson) {
      return new Arrivals(stages, warmup, think, poisson, users, maxUsers);
    }

    public Arrivals users(int users) {
      return new Arrivals(stages, warmup, think, poisson, pool(users), maxUsers);
    }

    public Arrivals maxUsers(int maxUsers) {
      return new Arrivals(stages, warmup, think, poisson, users, pool(maxUsers));
    }

    @Override
    public Arrivals scaled(double factor) {
      return new Arrivals(
          mapped(stages, level -> level * factor),
          warmup,
          think,
          poisson,
          (int) Math.min(MOST_USERS, whole(users, factor)),
          (int) Math.min(MOST_USERS, whole(maxUsers, factor)));
    }

    private static int pool(int users) {
      if (users < 1 || users > MOST_USERS) {
        throw new BadInput(
            "A pool cannot have %s users. Give 1 to %s."
                .formatted(users, Numbers.count(MOST_USERS)));
      }
      return users;
    }
  }

  /** Scales a number of users, and keeps one where there were any. */
  private static double whole(double users, double factor) {
    return users == 0 || factor <= 0 ? users * factor : Math.max(1, Math.rint(users * factor));
  }

  private static List<Stage> mapped(List<Stage> stages, DoubleUnaryOperator level) {
    return stages.stream()
        .map(
            s ->
                new Stage(
                    s.name(),
                    level.applyAsDouble(s.from()),
                    level.applyAsDouble(s.to()),
                    s.duration()))
        .toList();
  }

  private static List<Stage> checked(List<Stage> stages, Duration warmup, int most, String unit) {
    Durations.check("warm-up", warmup);
    if (stages.isEmpty() || stages.size() > MOST_STAGES) {
      throw new BadInput("A load has 1 to " + MOST_STAGES + " stages, not " + stages.size() + ".");
    }
    Durations.check(
        "duration", stages.stream().map(Stage::duration).reduce(Duration.ZERO, Duration::plus));
    double peak = stages.stream().mapToDouble(Stage::peak).max().orElseThrow();
    if (peak == 0 || peak > most) {
      throw new BadInput(
          "A load of %s %s cannot run. Give more than 0 and at most %s."
              .formatted(Numbers.format(peak), unit, Numbers.count(most)));
    }
    return List.copyOf(stages);
  }
}
