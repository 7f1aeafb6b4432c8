package dev.proofload.report.run;

import static dev.proofload.analysis.soak.Finding.time;
import static dev.proofload.text.Numbers.count;

import dev.proofload.analysis.soak.Finding;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.analysis.soak.SoakAnswer.ModuleStatus;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.report.Page.Headline;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Aside;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.Preformatted;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Durations;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a soak's report shows. */
final class SoakView {
  private SoakView() {}

  static AnswerView of(SoakAnswer answer) {
    SoakSetup setup = answer.setup();
    boolean modular = !setup.modules().isEmpty();
    List<Section> sections =
        List.of(
            Section.of(
                "Findings",
                new Paragraphs(answer.findings().stream().map(Finding::sentence).toList())),
            modular && answer.result().rules().size() > 1
                ? Section.of("Rules", new TableBlock(ResultTables.rules(answer.result())))
                : new Section("Rules", List.of()),
            Section.of("Resources and modules", new Section.TimelineBlock(SoakCharts.of(answer))),
            modules(answer),
            Section.of("System health", new TableBlock(health(answer))),
            hangs(answer),
            Section.of(
                "Launch parameters",
                new Aside("", new TableBlock(nameValueTable(launchParameters(setup))))),
            Section.of(
                "System details", new Aside("", new TableBlock(nameValueTable(setup.system())))));
    return new AnswerView(modular ? load(setup) : "", headlineMetrics(answer), sections, modular);
  }

  private static String load(SoakSetup setup) {
    String duration = Durations.format(setup.duration());
    return setup.test() == SoakSetup.Test.QUALIFY
        ? "qualifying one module for " + duration
        : "%s, %s at once and %s each, for %s"
            .formatted(
                count(setup.runnable().size(), "module"),
                setup.concurrent(),
                Durations.format(setup.moduleTime()),
                duration);
  }

  private static List<Headline> headlineMetrics(SoakAnswer answer) {
    List<Headline> figures = new ArrayList<>();
    figures.add(new Headline("Ran for", time(answer.mttf().seconds())));
    figures.add(new Headline("Findings", count(answer.findings().size())));
    List<ModuleStatus> modules = answer.modules();
    if (modules.isEmpty()) {
      figures.add(new Headline("Steps", count(answer.result().total().count())));
    } else {
      figures.add(
          new Headline("Module runs", count(modules.stream().mapToLong(ModuleStatus::runs).sum())));
      figures.add(
          new Headline(
              "Passes", count(modules.stream().mapToLong(m -> m.passed() + m.failed()).sum())));
    }
    figures.add(new Headline("Time to failure", "≥ " + time(answer.mttf().atLeastSeconds())));
    return figures;
  }

  private static Section modules(SoakAnswer answer) {
    List<Section.Block> blocks = new ArrayList<>();
    blocks.add(
        new TableBlock(
            Table.of(
                "Module|Status|>Runs|>Time|>Passed|>Failed|>Warnings|>Success",
                answer.modules().stream().map(module -> row(module, answer)))));
    for (ModuleStatus module : answer.modules()) {
      blocks.add(new Aside("Output of " + module.name(), new Preformatted(module.output())));
    }
    return new Section("Module status", blocks);
  }

  private static Row row(ModuleStatus module, SoakAnswer answer) {
    boolean suspect = !answer.suspicions(module).isEmpty();
    List<String> faults =
        answer.findings().stream()
            .filter(finding -> module.name().equals(finding.module()))
            .map(finding -> finding.kind().toString())
            .distinct()
            .toList();
    long passes = module.passed() + module.failed();
    String status =
        module.skipped() != null
            ? "left out: " + module.skipped()
            : !faults.isEmpty()
                ? Text.list(faults)
                : passes == 0 ? "no pass yet" : suspect ? "not cleared" : "pass";
    return Row.of(
        !faults.isEmpty()
            ? Tone.BAD
            : passes == 0 || suspect || module.warnings() > 0 ? Tone.DOUBTFUL : Tone.GOOD,
        module.name(),
        status,
        count(module.runs()),
        time(module.seconds()),
        count(module.passed()),
        count(module.failed()),
        count(module.warnings()),
        passes == 0 ? ResultTables.NONE : Numbers.percent((double) module.passed() / passes));
  }

  private static Table health(SoakAnswer answer) {
    return Table.of(
        "Probe|Resource|>After the baseline|>At the end|Verdict",
        answer.health().stream()
            .map(
                health -> {
                  GaugeKey key = GaugeKey.parse(health.gauge()).orElseThrow();
                  return Row.of(
                      health.state() == SoakAnswer.State.LEAK
                          ? Tone.BAD
                          : health.doubt() != null ? Tone.DOUBTFUL : Tone.PLAIN,
                      key.probe(),
                      key.label(),
                      key.format(health.baseline()),
                      key.format(health.last()),
                      switch (health.state()) {
                        case LEAK -> "a leak of " + hourly(key, health.perHour());
                        case UNCLEAR -> "may leak " + hourly(key, health.perHour());
                        case STEADY -> "no leak of over " + hourly(key, health.rulesOutPerHour());
                        case GAPS -> "samples are missing";
                        case TOO_FEW_SAMPLES -> "too few samples";
                      });
                }));
  }

  private static String hourly(GaugeKey key, @Nullable Double rate) {
    return key.format(Objects.requireNonNull(rate)) + " an hour";
  }

  private static Section hangs(SoakAnswer answer) {
    List<Section.Block> blocks = new ArrayList<>();
    Table table =
        Table.of(
            "Module|>At|>Overran by|Cause|Ran beside",
            answer.hangs().stream()
                .map(
                    hang ->
                        Row.of(
                            Tone.BAD,
                            hang.module(),
                            time(hang.at()),
                            time(hang.overran()),
                            hang.cause(),
                            Text.list(hang.beside()))));
    blocks.add(new Aside("", new TableBlock(table)));
    answer
        .hangs()
        .forEach(
            hang ->
                blocks.add(
                    new Aside(
                        "Stacks of %s at %s".formatted(hang.module(), time(hang.at())),
                        new Preformatted(hang.stacks()))));
    return new Section("Hangs", blocks);
  }

  private static Map<String, String> launchParameters(SoakSetup setup) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("Test", setup.test().name().toLowerCase(Locale.ROOT));
    all.put("Duration", Durations.format(setup.duration()));
    if (!setup.modules().isEmpty()) {
      all.put("Module time", Durations.format(setup.moduleTime()));
      all.put(
          "Modules at once",
          setup.test() == SoakSetup.Test.QUALIFY ? "1, 1, then 2" : count(setup.concurrent()));
    }
    all.put("Report every", Durations.format(setup.reportEvery()));
    all.put("Hang after", Durations.format(setup.hangAfter()));
    all.put(
        "Baseline",
        setup.baseline().isZero() ? "the first tenth" : Durations.format(setup.baseline()));
    all.put("Memory limit", setup.memoryLimit());
    all.put("On a hang, or at the limit", setup.freeze() ? "freeze" : "end the module and go on");
    all.put("Probes", Text.list(setup.probes()));
    return all;
  }

  private static Table nameValueTable(Map<String, String> values) {
    return Table.of(
        "Name|Value",
        values.entrySet().stream().map(e -> Row.of(Tone.PLAIN, e.getKey(), e.getValue())));
  }
}
