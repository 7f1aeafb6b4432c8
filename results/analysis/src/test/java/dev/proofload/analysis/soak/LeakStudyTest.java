package dev.proofload.analysis.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/**
 * How often a soak is wrong on seeded histories. {@code -Dsoaks=N} sets the histories of each kind,
 * and {@code -Dsoaks.seed=N} the first seed.
 */
class LeakStudyTest {
  private static final int SOAKS = Integer.getInteger("soaks", 24);
  private static final long FIRST_SEED = Long.getLong("soaks.seed", 0);

  /** Seconds in all, and for each module. */
  private static final int[][] LENGTHS = {{50, 1}, {120, 1}, {600, 5}, {3600, 30}};

  private record Trial(SyntheticSoak soak, SoakAnswer answer) {
    boolean leak() {
      return !answer.findings().isEmpty();
    }

    boolean passed() {
      return answer.result().verdict() == Verdict.PASS;
    }

    boolean named() {
      return answer.findings().stream().anyMatch(finding -> "c".equals(finding.module()));
    }

    boolean misnamed() {
      return !named() && answer.findings().stream().anyMatch(finding -> finding.module() != null);
    }
  }

  /** What a target's memory does with no leak. */
  private static Map<String, UnaryOperator<SyntheticSoak>> backgrounds() {
    Map<String, UnaryOperator<SyntheticSoak>> all = new LinkedHashMap<>();
    all.put("quiet", soak -> soak);
    all.put(
        "saw-tooth", soak -> soak.sawtooth(draw(soak, 10, 60), soak.seconds / draw(soak, 3, 9)));
    all.put("concurrent collector", SyntheticSoak::concurrentlyCollected);
    all.put("working sets", soak -> soak.holding(5));
    all.put(
        "gaps", soak -> soak.missing(t -> (t > 0.4 && t < 0.55) || soak.random.nextInt(6) == 0));
    all.put(
        "warm-up",
        soak -> {
          double size = draw(soak, 20, 200);
          double time = draw(soak, 0.02, 0.1);
          return soak.plus(t -> size * (1 - Math.exp(-t / time)));
        });
    all.put(
        "cache",
        soak -> {
          double size = draw(soak, 20, 200);
          double full = draw(soak, 0.15, 0.6);
          return soak.plus(t -> size * Math.min(1, t / full));
        });
    all.put("step", soak -> soak.releasing(draw(soak, -40, 40), draw(soak, 0.15, 0.95)));
    return all;
  }

  private static double draw(SyntheticSoak soak, double from, double to) {
    return soak.random.nextDouble(from, to);
  }

  private static List<Trial> study(String title, UnaryOperator<SyntheticSoak> plant) {
    List<Trial> all = new ArrayList<>();
    backgrounds()
        .forEach(
            (name, background) -> {
              List<Trial> trials = new ArrayList<>();
              for (int i = 0; i < SOAKS; i++) {
                int[] length = LENGTHS[i % LENGTHS.length];
                SyntheticSoak soak =
                    new SyntheticSoak(FIRST_SEED + all.size() + i, length[0], length[1]);
                SyntheticSoak planted =
                    plant.apply(background.apply(soak.noise(draw(soak, 0.05, 1))));
                trials.add(new Trial(planted, planted.answer()));
              }
              print(title + ", " + name, trials);
              all.addAll(trials);
            });
    print(title, all);
    return all;
  }

  private static void print(String title, List<Trial> trials) {
    System.out.printf(
        "%-40s %5d soaks: leak %5.1f%% (named %5.1f%%, misnamed %4.1f%%), pass %5.1f%%%n",
        title,
        trials.size(),
        percent(trials, Trial::leak),
        percent(trials, Trial::named),
        percent(trials, Trial::misnamed),
        percent(trials, Trial::passed));
  }

  private static double percent(List<Trial> trials, Predicate<Trial> which) {
    return 100.0 * trials.stream().filter(which).count() / trials.size();
  }

  @Test
  void healthyTargetsPassAndUnderTwoPercentAreCalledLeaks() {
    List<Trial> trials = study("healthy", soak -> soak);

    assertThat(percent(trials, Trial::leak)).isLessThan(2);
    assertThat(percent(trials, Trial::passed)).isGreaterThan(95);
  }

  @Test
  void ninetyFivePercentOfAModulesLeaksAreFound() {
    List<Trial> trials = study("module's leak", soak -> soak.leaking(2, draw(soak, 60, 400), 0));

    assertThat(percent(trials, Trial::leak)).isGreaterThanOrEqualTo(95);
    assertThat(percent(trials, Trial::misnamed)).isLessThan(1);
    assertThat(percent(trials, Trial::passed)).isLessThan(1);
  }

  @Test
  void ninetyFivePercentOfSteadyLeaksAreFoundAndBlameNoModule() {
    List<Trial> trials = study("steady leak", soak -> steady(soak, draw(soak, 60, 400)));

    assertThat(percent(trials, Trial::leak)).isGreaterThanOrEqualTo(95);
    assertThat(percent(trials, trial -> trial.named() || trial.misnamed())).isLessThan(1);
    assertThat(percent(trials, Trial::passed)).isLessThan(1);
  }

  @Test
  void aLeakTooSmallToFindIsNotRuledOut() {
    double total = 12;
    List<Trial> trials = study("small leak", soak -> steady(soak, total));

    Predicate<Trial> ruledOut =
        trial ->
            trial.passed()
                && trial.answer.health().getFirst().rulesOutPerHour()
                    < total / trial.soak.seconds * 3600;
    System.out.printf("small leak, wrongly ruled out: %.1f%%%n", percent(trials, ruledOut));
    assertThat(percent(trials, ruledOut)).isLessThan(2);
  }

  private static SyntheticSoak steady(SyntheticSoak soak, double total) {
    return soak.plus(t -> total * t);
  }
}
