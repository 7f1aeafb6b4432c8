package dev.proofload.soak;

import dev.proofload.Mix;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.spi.Instruments;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One of the places in which modules run. Each iteration is one module's lifetime. */
final class Slot implements Scenario {
  private final List<SoakModule> modules;
  private final Duration moduleTime;
  private final Warden warden;
  private final Mix mix;

  // Apart from the user's own numbers, of which modules take as many as they have time for.
  private @Nullable RandomGenerator draws;

  Slot(List<SoakModule> modules, Duration moduleTime, Warden warden) {
    this.modules = modules;
    this.moduleTime = moduleTime;
    this.warden = warden;
    SoakModule first = modules.getFirst();
    Mix all = Mix.of(first.name(), first.weight(), lifetime(first));
    for (SoakModule module : modules.subList(1, modules.size())) {
      all = all.and(module.name(), module.weight(), lifetime(module));
    }
    mix = all;
  }

  @Override
  public void start(User user) {
    warden.board(user);
  }

  @Override
  public void run(User user) throws Exception {
    if (draws == null) {
      draws = new SplittableRandom(user.random().nextLong());
    }
    if (Instruments.of(user).tracing()) {
      for (SoakModule module : modules) {
        new Stint(module, Duration.ofSeconds(1), user, warden.board(user)).supervise();
      }
    } else {
      mix.draw(draws).run(user);
    }
  }

  private Scenario lifetime(SoakModule module) {
    Duration time = module.minTime().compareTo(moduleTime) > 0 ? module.minTime() : moduleTime;
    return user -> new Stint(module, time, user, warden.board(user)).supervise();
  }
}
