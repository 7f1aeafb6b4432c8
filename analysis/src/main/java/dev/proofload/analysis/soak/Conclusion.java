package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Finding.time;

import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.soak.SoakAnswer.Health;
import dev.proofload.analysis.soak.SoakAnswer.ModuleStatus;
import dev.proofload.analysis.soak.SoakAnswer.State;
import dev.proofload.figures.GaugeKey;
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
record Conclusion(
    SoakSetup setup,
    List<Finding> findings,
    List<ModuleStatus> modules,
    List<Health> health,
    Mttf mttf,
    Fact.@Nullable Frozen frozen,
    boolean ended) {
  private static final int MOST_TOLD = 6;

  /** In rising order of interest. */
  private static final List<String> TOLD_FIRST =
      List.of(GaugeKey.DESCRIPTORS, GaugeKey.MEMORY, GaugeKey.LIVE_HEAP);

  Result of(Result measured) {
    List<String> notes = new ArrayList<>(caveats());
    measured.notes().stream().filter(this::untold).forEach(notes::add);
    Verdict verdict = measured.verdict();
    String reason = measured.reason().replace("The run was killed before it ended. ", "");
    List<String> doubts = new ArrayList<>(Health.doubts(health));
    if (!findings.isEmpty() && (verdict != Verdict.INVALID || targetIsToBlame())) {
      if (verdict == Verdict.INVALID) {
        notes.addFirst(reason);
      }
      verdict = Verdict.FAIL;
      reason = "In %s, %s.".formatted(span(measured), headline());
    } else if (verdict == Verdict.PASS && !doubts.isEmpty()) {
      verdict = Verdict.INVALID;
      reason =
          "In %s, a leak was not ruled out. %s".formatted(span(measured), doubts.removeFirst());
    } else if (verdict == Verdict.PASS) {
      reason = "In %s, nothing went wrong: %s.".formatted(span(measured), clean(measured));
    }
    doubts.stream().limit(MOST_TOLD).forEach(notes::add);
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

  /** A generator at fault can cause errors and slowness, but not these. */
  private boolean targetIsToBlame() {
    return findings.stream().anyMatch(f -> f.kind().compareTo(Finding.Kind.MEMORY) <= 0);
  }

  private boolean untold(String note) {
    return findings.stream().noneMatch(f -> f.sentence().startsWith(note.replaceFirst("\\.$", "")));
  }

  private String span(Result measured) {
    return measured.complete() || mttf.seconds() + 1 > setup.duration().toSeconds()
        ? time(mttf.seconds())
        : "the first %s of %s"
            .formatted(time(mttf.seconds()), time((double) setup.duration().toSeconds()));
  }

  private String headline() {
    List<String> all = findings.stream().map(Conclusion::brief).distinct().toList();
    List<String> told = new ArrayList<>(all.subList(0, Math.min(all.size(), MOST_TOLD)));
    if (all.size() > told.size()) {
      told.add(Numbers.count(all.size() - told.size(), "more thing") + " went wrong");
    }
    String last = told.removeLast();
    return told.isEmpty() ? last : String.join(", ", told) + " and " + last;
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

  private String clean(Result measured) {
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
            ? ", and " + Numbers.count(steady, "gauge") + " showed no leak. " + ruledOut()
            : ", but leaks could not be judged")
        + (idle().isEmpty() ? "" : ". " + Numbers.count(idle().size(), "module") + " never ran");
  }

  /** For the first few resources, the slowest leak that all of their gauges rule out. */
  private String ruledOut() {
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
                .sorted(Comparator.comparingInt(rate -> -TOLD_FIRST.indexOf(rate.getKey().name())))
                .limit(TOLD_FIRST.size())
                .map(rate -> Finding.hourly(rate.getKey(), rate.getValue()))
                .toList());
  }

  private List<String> idle() {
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
    if (!idle().isEmpty() && ended) {
      notes.add("Never drawn, and so not tested: " + Text.list(idle()) + ".");
    }
    return notes;
  }
}
