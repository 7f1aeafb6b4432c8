package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Finding.time;

import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.soak.SoakAnswer.Health;
import dev.proofload.analysis.soak.SoakAnswer.ModuleStatus;
import dev.proofload.analysis.soak.SoakAnswer.State;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A soak's verdict and its first sentence.
 *
 * @param ended whether the history has its last line
 */
record SoakVerdict(
    SoakSetup setup,
    List<Finding> findings,
    List<ModuleStatus> modules,
    List<Health> health,
    Mttf mttf,
    Fact.@Nullable Frozen frozen,
    boolean ended) {
  private static final int MAX_LISTED = 6;

  /** The gauges to mention first, least important to most. */
  private static final List<String> GAUGE_PRIORITY =
      List.of(GaugeKey.DESCRIPTORS, GaugeKey.MEMORY, GaugeKey.LIVE_HEAP);

  Result applyTo(Result measured) {
    List<String> notes = new ArrayList<>(caveats());
    measured.notes().stream().filter(this::isNotInFindings).forEach(notes::add);
    Verdict verdict = measured.verdict();
    String reason = measured.reason().replace("The run was killed before it ended. ", "");
    List<String> doubts = new ArrayList<>(Health.doubts(health));
    if (!findings.isEmpty() && (verdict != Verdict.INVALID || hasTargetFault())) {
      if (verdict == Verdict.INVALID) {
        notes.addFirst(reason);
      }
      verdict = Verdict.FAIL;
      reason = "In %s, %s.".formatted(describeDuration(measured), headline());
    } else if (verdict == Verdict.PASS && !doubts.isEmpty()) {
      verdict = Verdict.INVALID;
      reason =
          "In %s, a leak was not ruled out. %s"
              .formatted(describeDuration(measured), doubts.removeFirst());
    } else if (verdict == Verdict.PASS) {
      reason =
          "In %s, nothing went wrong: %s."
              .formatted(describeDuration(measured), describePass(measured));
    }
    doubts.stream().limit(MAX_LISTED).forEach(notes::add);
    if (setup.test() == SoakSetup.Test.MTTF && mttf.seconds() > 0) {
      reason += " " + mttf.sentence();
      double target = setup.mttf().toMillis() / 1e3;
      if (verdict == Verdict.PASS && mttf.atLeastSeconds() < target) {
        boolean refuted = mttf.atMostSeconds() != null && mttf.atMostSeconds() < target;
        verdict = refuted ? Verdict.FAIL : Verdict.INVALID;
        reason =
            (refuted
                    ? "The mean time to failure is below %s. ".formatted(time(target))
                    : "To show a mean time to failure of %s, run for %s with no further failure. "
                        .formatted(time(target), time(mttf.secondsToShow(target))))
                + mttf.sentence();
      }
    }
    if (!ended) {
      reason += " The soak is still running, or was killed.";
    }
    return measured.judged(verdict, reason, measured.complete(), measured.rules(), notes);
  }

  /**
   * An overloaded generator can cause errors and slowness, but not a restart, a hang, a leak or a
   * memory alarm.
   */
  private boolean hasTargetFault() {
    return findings.stream().anyMatch(f -> f.kind().compareTo(Finding.Kind.MEMORY) <= 0);
  }

  private boolean isNotInFindings(String note) {
    return findings.stream().noneMatch(f -> f.sentence().startsWith(note.replaceFirst("\\.$", "")));
  }

  private String describeDuration(Result measured) {
    return measured.complete() || mttf.seconds() + 1 > setup.duration().toSeconds()
        ? time(mttf.seconds())
        : "the first %s of %s"
            .formatted(time(mttf.seconds()), time((double) setup.duration().toSeconds()));
  }

  private String headline() {
    List<String> all = findings.stream().map(SoakVerdict::brief).distinct().toList();
    List<String> listed = new ArrayList<>(all.subList(0, Math.min(all.size(), MAX_LISTED)));
    if (all.size() > listed.size()) {
      listed.add(Numbers.count(all.size() - listed.size(), "more thing") + " went wrong");
    }
    String last = listed.removeLast();
    return listed.isEmpty() ? last : String.join(", ", listed) + " and " + last;
  }

  private static String brief(Finding finding) {
    String who = finding.module() == null ? "" : "'" + finding.module() + "' ";
    Finding.Rise rise = finding.growth();
    String at = finding.at() == null ? "" : " at " + time(finding.at());
    return switch (finding.kind()) {
      case RESTART -> "the target went down" + at;
      case HANG -> (who.isEmpty() ? "a user " : who) + "hung" + at;
      case MEMORY -> "memory passed its limit" + at;
      case ERRORS -> finding.sentence().replaceFirst("( of the time) \\(.*", "$1");
      case DRIFT -> (rise == null ? who : "'" + rise.gauge() + "' ") + "grew slower";
      case LEAK ->
          (who.isEmpty() ? "something " : who) + "leaked " + (rise == null ? "" : rise.amount());
    };
  }

  private String describePass(Result measured) {
    long steady = health.stream().filter(gauge -> gauge.state() == State.STEADY).count();
    long ran = modules.stream().filter(module -> module.runs() > 0).count();
    String work =
        modules.isEmpty()
            ? "the rules held over " + Numbers.count(measured.total().count(), "step")
            : setup.test() == SoakSetup.Test.QUALIFY && measured.complete()
                ? "'%s' passed in short runs, in one long run and beside itself"
                    .formatted(setup.runnable().getFirst())
                : Numbers.count(ran, "module") + " passed over 99% with no hang";
    return work
        + (steady > 0
            ? ", and " + Numbers.count(steady, "gauge") + " showed no leak. " + describeLeakBounds()
            : ", but leaks could not be judged")
        + (modulesNeverRun().isEmpty()
            ? ""
            : ". " + Numbers.count(modulesNeverRun().size(), "module") + " never ran");
  }

  /** For the first few resources, the slowest leak that all of their gauges rule out. */
  private String describeLeakBounds() {
    Map<GaugeKey, Double> rates = new LinkedHashMap<>();
    for (Health gauge : health) {
      if (gauge.rulesOutPerHour() != null) {
        String name = GaugeKey.parse(gauge.gauge()).orElseThrow().name().replaceFirst(".*: ", "");
        rates.merge(new GaugeKey("", name), gauge.rulesOutPerHour(), Math::max);
      }
    }
    return "That rules out leaks of over "
        + Text.list(
            rates.entrySet().stream()
                .sorted(
                    Comparator.comparingInt(rate -> -GAUGE_PRIORITY.indexOf(rate.getKey().name())))
                .limit(GAUGE_PRIORITY.size())
                .map(rate -> Finding.hourly(rate.getKey(), rate.getValue()))
                .toList());
  }

  private List<String> modulesNeverRun() {
    return modules.stream()
        .filter(module -> module.skipped() == null && module.runs() == 0)
        .map(ModuleStatus::name)
        .toList();
  }

  private List<String> caveats() {
    List<String> notes = new ArrayList<>();
    if (frozen != null) {
      notes.add(frozen.advice());
    }
    if (health.isEmpty() && setup.probes().isEmpty()) {
      notes.add("Nothing watched the target, so its leaks and restarts go unseen. Add --probe.");
    }
    if (!modulesNeverRun().isEmpty() && ended) {
      notes.add("Never drawn, and so not tested: " + Text.list(modulesNeverRun()) + ".");
    }
    return notes;
  }
}
