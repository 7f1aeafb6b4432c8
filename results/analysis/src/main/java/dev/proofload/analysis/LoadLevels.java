package dev.proofload.analysis;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Stage;
import dev.proofload.rules.Rule;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Rewrites a plan to hold one constant load, which its scenarios split in their original
 * proportions.
 */
public final class LoadLevels {
  private static final Duration JIT_WARMUP = Duration.ofSeconds(10);

  private LoadLevels() {}

  public static Plan atUsers(Plan plan, int users) {
    return holdAt(
        plan,
        users,
        true,
        (load, stage) ->
            load instanceof Load.Users
                ? load.stages(List.of(stage))
                : Load.users(stage).warmup(load.warmup()).think(load.think()));
  }

  public static Plan atRate(Plan plan, double perSecond) {
    return holdAt(
        plan,
        perSecond,
        false,
        (load, stage) ->
            load instanceof Load.Arrivals
                ? load.stages(List.of(stage))
                : Load.rate(stage).warmup(load.warmup()).think(load.think()));
  }

  /**
   * Triples the warm-up, up to 10 s, for a first phase, in which the code of both the generator and
   * the target is still cold.
   */
  public static Plan withLongerWarmup(Plan plan) {
    return plan.load(
        load -> {
          Duration longer = load.warmup().multipliedBy(3);
          return load.warmup().compareTo(JIT_WARMUP) >= 0
              ? load
              : load.warmup(longer.compareTo(JIT_WARMUP) < 0 ? longer : JIT_WARMUP);
        });
  }

  private static Plan holdAt(
      Plan plan, double level, boolean whole, BiFunction<Load, Stage, Load> reshape) {
    if (plan.parts().stream().map(part -> part.load().getClass()).distinct().count() > 1) {
      throw new BadInput(
          "Some scenarios have users and others a rate, so no one level can stand for them all."
              + " Give each the same kind of load.");
    }
    String name = stageName(plan);
    double total = plan.parts().stream().mapToDouble(part -> part.load().peak()).sum();
    List<Plan.Part> parts = new ArrayList<>();
    double before = 0;
    for (Plan.Part part : plan.parts()) {
      double through = before + part.load().peak();
      double share =
          whole
              ? Math.rint(level * through / total) - Math.rint(level * before / total)
              : level * (part.load().peak() / total);
      if (share == 0 && level > 0) {
        throw new BadInput(
            "A level of %.0f leaves the scenario '%s' no user. Start from a higher one."
                .formatted(level, Text.plain(part.name())));
      }
      Stage stage = Stage.hold(share, part.load().duration()).named(name);
      parts.add(new Plan.Part(part.name(), part.scenario(), reshape.apply(part.load(), stage)));
      before = through;
    }
    return plan.parts(parts);
  }

  /**
   * The name for the only stage: the one that rules use after {@code during}, so that they still
   * apply.
   */
  private static String stageName(Plan plan) {
    List<String> names =
        Stream.concat(plan.rules().stream(), plan.abortRules().stream())
            .map(Rule::parse)
            .map(Rule::stage)
            .filter(name -> !name.isEmpty())
            .distinct()
            .toList();
    if (names.size() > 1) {
      throw new BadInput(
          "The rules name several stages (%s), but each phase here holds one level. Keep the rules of one stage."
              .formatted(Text.plain(Text.list(names))));
    }
    return names.isEmpty() ? "" : names.getFirst();
  }
}
