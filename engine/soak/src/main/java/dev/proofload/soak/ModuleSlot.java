package dev.proofload.soak;

import dev.proofload.Mix;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.spi.ProtocolContext;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One of the slots in which modules run concurrently. Each iteration runs one module. */
final class ModuleSlot implements Scenario {
  private final List<SoakModule> modules;
  private final Duration moduleTime;
  private final SoakMonitor monitor;
  private final Mix mix;

  // Separate from the user's random numbers. How many of those a module draws depends on timing,
  // which would make the order of modules unrepeatable.
  private @Nullable RandomGenerator random;

  ModuleSlot(List<SoakModule> modules, Duration moduleTime, SoakMonitor monitor) {
    this.modules = modules;
    this.moduleTime = moduleTime;
    this.monitor = monitor;
    SoakModule first = modules.getFirst();
    Mix all = Mix.of(first.name(), first.weight(), scenarioFor(first));
    for (SoakModule module : modules.subList(1, modules.size())) {
      all = all.and(module.name(), module.weight(), scenarioFor(module));
    }
    mix = all;
  }

  @Override
  public void start(User user) {
    monitor.state(user);
  }

  @Override
  public void run(User user) throws Exception {
    if (random == null) {
      random = new SplittableRandom(user.random().nextLong());
    }
    if (ProtocolContext.of(user).tracing()) {
      for (SoakModule module : modules) {
        new ModuleRun(module, Duration.ofSeconds(1), user, monitor.state(user)).supervise();
      }
    } else {
      mix.draw(random).run(user);
    }
  }

  private Scenario scenarioFor(SoakModule module) {
    Duration time = module.minTime().compareTo(moduleTime) > 0 ? module.minTime() : moduleTime;
    return user -> new ModuleRun(module, time, user, monitor.state(user)).supervise();
  }
}
