package dev.proofload.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.engine.VerdictOracle.Disagreement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random plans meet random faults, and each result must agree with the server's own log. The
 * properties {@code proofload.cases} and {@code proofload.seed} give the count and the first seed.
 */
class VerdictPropertyTest {
  private static final int SEEDS_SHOWN = 8;

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void everyResultAgreesWithTheServersLog() {
    long first = Long.getLong("proofload.seed", 1);
    int cases = Integer.getInteger("proofload.cases", 200);
    Map<String, List<Long>> seeds = new TreeMap<>();
    Map<String, String> examples = new TreeMap<>();

    for (long seed = first; seed < first + cases; seed++) {
      RandomCase given = RandomCase.of(seed);
      for (Disagreement found : check(given)) {
        List<Long> alike = seeds.computeIfAbsent(found.kind(), kind -> new ArrayList<>());
        if (alike.isEmpty() || alike.getLast() != seed) {
          alike.add(seed);
        }
        examples.computeIfAbsent(found.kind(), kind -> found.detail() + "\n" + given);
      }
    }

    seeds.forEach(
        (kind, alike) ->
            System.out.printf(
                "%n%s, in %d of %d cases, such as %s%n%s%n",
                kind,
                alike.size(),
                cases,
                alike.stream().limit(SEEDS_SHOWN).toList(),
                examples.get(kind)));
    assertThat(examples).isEmpty();
  }

  private static List<Disagreement> check(RandomCase given) {
    try {
      SimulatedServer server = new SimulatedServer(given);
      Result result = server.run();
      return VerdictOracle.check(given, server.logs, result);
    } catch (RuntimeException e) {
      return List.of(new Disagreement("thrown at " + e.getStackTrace()[0], e.toString()));
    }
  }
}
