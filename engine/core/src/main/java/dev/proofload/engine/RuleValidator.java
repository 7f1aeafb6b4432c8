package dev.proofload.engine;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.Window;
import dev.proofload.rules.Rule;
import dev.proofload.spi.KnownSteps;
import dev.proofload.spi.ProtocolMetrics;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses a rule on a name that cannot exist, before any load is sent. */
public final class RuleValidator {
  private RuleValidator() {}

  public static void check(Rule rule, Plan plan) {
    Optional<KnownSteps> known = plan.option(KnownSteps.class);
    String step = rule.step();
    if (rule.metric() instanceof Rule.Metric.Counter(String name, String per)) {
      if (!step.isEmpty()) {
        checkProbe(rule, name, plan);
      } else if (known.isPresent()) {
        boolean gauge =
            per.isEmpty() && plan.probes().stream().anyMatch(probe -> probe.mayHaveGauge(name));
        Stream.of(name, per)
            .filter(each -> !gauge && !each.isEmpty())
            .forEach(each -> checkCounter(rule, each));
      }
    } else if (!step.isEmpty()
        && !step.equals(Rule.EACH_STEP)
        && known
            .filter(steps -> !steps.mayExist().test(step.replace(Window.GROUP_SUFFIX, "")))
            .isPresent()
        && ProtocolMetrics.all().noneMatch(protocol -> protocol.hasTimer(step))
        && !(step.contains(".") && plan.probes().stream().anyMatch(Probe::mayTimeMethods))) {
      throw refusal(
          rule,
          "the plan has no step '%s'. 'proofload try' shows the steps' names. A rule on one of the target's methods needs an agent:// probe."
              .formatted(step));
    }
  }

  private static void checkProbe(Rule rule, String gauge, Plan plan) {
    List<String> names = plan.probes().stream().map(Probe::name).toList();
    if (!names.contains(rule.step())) {
      throw refusal(
          rule,
          "there is no probe '%s' (the probes: %s). Add it with --probe, or give the gauge alone."
              .formatted(rule.step(), Text.list(names)));
    } else if (!plan.probes().get(names.indexOf(rule.step())).mayHaveGauge(gauge)) {
      throw refusal(
          rule,
          "that probe has no gauge '%s'.%s"
              .formatted(gauge, Text.suggestion(gauge, GaugeKey.BUILT_IN)));
    }
  }

  private static void checkCounter(Rule rule, String name) {
    if (ProtocolMetrics.all().noneMatch(protocol -> protocol.hasCounter(name))) {
      String fix =
          GaugeKey.BUILT_IN.contains(name)
              ? " Add a --probe that has it: pid: for a process's memory, or jmx: for a JVM's heap."
              : Text.suggestion(name, GaugeKey.BUILT_IN);
      throw refusal(
          rule, "no step counts '%s', and no probe has such a gauge.%s".formatted(name, fix));
    }
  }

  private static BadInput refusal(Rule rule, String why) {
    return new BadInput(Text.plain("The rule '%s' could never be judged: %s".formatted(rule, why)));
  }
}
