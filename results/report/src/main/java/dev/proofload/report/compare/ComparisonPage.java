package dev.proofload.report.compare;

import static dev.proofload.text.Numbers.count;
import static dev.proofload.text.Numbers.millis;

import dev.proofload.analysis.compare.ChangeVerdict;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.MethodChange;
import dev.proofload.analysis.compare.MethodChange.Calls;
import dev.proofload.analysis.compare.MetricChange;
import dev.proofload.report.Page;
import dev.proofload.report.Page.Headline;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The content of a comparison's report, shared by the terminal, HTML and Markdown. */
public record ComparisonPage(Comparison comparison) {
  private static final int MAX_BRIEF_METHODS = 15;

  /** The full report. */
  public Page page() {
    return page(false);
  }

  /** For a terminal: one metric for each step, and only the first methods. */
  public Page brief() {
    return page(true);
  }

  private Page page(boolean brief) {
    Comparison.Side reference = comparison.reference();
    Comparison.Side candidate = comparison.candidate();
    return new Page(
        Text.plain(candidate.name() + " against " + reference.name()),
        Text.plain(
            "%s against %s%s"
                .formatted(
                    count(candidate.runs(), "run"),
                    count(reference.runs()),
                    candidate.load().isEmpty() ? "" : " · " + candidate.load())),
        comparison.verdict().toString(),
        headlineTone(comparison.verdict()),
        Text.plain(comparison.reason()),
        headlineMetrics(),
        List.of(
            Section.of("Notes", new Paragraphs(comparison.notes())),
            Section.of("Business figures", new TableBlock(changes("Figure", comparison.ratios()))),
            Section.of("Steps", new TableBlock(steps(brief))),
            Section.of(
                "Iterations", new TableBlock(changes("Iterations", comparison.iterations()))),
            methods(brief),
            Section.of("New and vanished", new Paragraphs(newAndVanished())),
            Section.of(
                "Methods' calls",
                new TableBlock(calls(brief ? List.of() : comparison.methods())))));
  }

  private List<Headline> headlineMetrics() {
    List<ChangeVerdict> steps =
        comparison.steps().stream().map(s -> s.telling().verdict()).toList();
    List<ChangeVerdict> methods =
        comparison.methods().stream().map(m -> m.time().verdict()).toList();
    return Stream.of(
            slower("Steps slower", steps),
            slower("Methods slower", methods),
            Stream.concat(comparison.ratios().stream(), comparison.iterations().stream())
                .limit(2)
                .map(c -> headline(c)),
            Stream.of(new Headline("Tolerance", Numbers.percent(comparison.tolerance()))))
        .flatMap(figures -> figures)
        .toList();
  }

  private Headline headline(MetricChange change) {
    Double share = change.change();
    return new Headline(
        Text.plain(
            comparison.ratios().contains(change)
                ? change.figure()
                : "Iterations' " + change.figure()),
        share == null
            ? "0 → " + change.unit().format(change.candidate())
            : MetricChange.formatPercent(share));
  }

  private static Stream<Headline> slower(String label, List<ChangeVerdict> verdicts) {
    long slower = verdicts.stream().filter(verdict -> verdict == ChangeVerdict.SLOWER).count();
    return verdicts.isEmpty()
        ? Stream.empty()
        : Stream.of(new Headline(label, count(slower) + " of " + count(verdicts.size())));
  }

  private Table steps(boolean brief) {
    return Table.of(
        headings("Step|Figure"),
        comparison.steps().stream()
            .flatMap(
                step ->
                    (brief ? Stream.of(step.telling()) : step.figures().stream())
                        .map(change -> row(change, step.name(), change.figure()))));
  }

  private Table changes(String heading, List<MetricChange> changes) {
    return Table.of(headings(heading), changes.stream().map(c -> row(c, c.figure())));
  }

  private Section methods(boolean brief) {
    List<MethodChange> all = comparison.methods();
    if (all.isEmpty()) {
      return Section.of("Methods");
    }
    int shown = brief ? Math.min(MAX_BRIEF_METHODS, all.size()) : all.size();
    String figure = all.getFirst().time().figure();
    boolean perCall = figure.endsWith("call");
    return Section.of(
        "Methods",
        new Paragraphs(
            List.of(
                "%s by the %s that they added%s, the slower ones first."
                    .formatted(
                        shown < all.size()
                            ? "%s of %s methods".formatted(shown, count(all.size()))
                            : "Methods",
                        figure,
                        perCall ? " times their calls" : ""))),
        new TableBlock(
            Table.of(
                headings("Method|>Calls|>Added"),
                all.stream()
                    .limit(shown)
                    .map(m -> row(m.time(), m.name(), callCounts(m), signed(m.addedMs()))))));
  }

  private static String callCounts(MethodChange method) {
    Function<@Nullable Calls, String> text =
        calls -> {
          Double each = calls == null ? Double.valueOf(0) : calls.perIteration();
          return each == null && calls != null
              ? count(calls.count())
              : Numbers.format(each == null ? 0 : each);
        };
    String before = text.apply(method.referenceCalls());
    String after = text.apply(method.candidateCalls());
    return before.equals(after) ? after : before + " → " + after;
  }

  /** Each method's calls on both sides. The times include the methods that it called. */
  private static Table calls(List<MethodChange> methods) {
    return Table.of(
        "Service|Method|Side|>Count|>Average|>Min|>Max|>Delta",
        methods.stream()
            .flatMap(
                m ->
                    Stream.concat(
                        calls(m, "reference", m.referenceCalls()),
                        calls(m, "candidate", m.candidateCalls()))));
  }

  private static Stream<Row> calls(MethodChange method, String side, @Nullable Calls calls) {
    return calls == null
        ? Stream.empty()
        : Stream.of(
            Row.of(
                Tone.PLAIN,
                method.service(),
                method.method() + method.signature(),
                side,
                count(calls.count()),
                millis(calls.meanMs()),
                millis(calls.minMs()),
                millis(calls.maxMs()),
                millis(calls.deltaMs())));
  }

  private List<String> newAndVanished() {
    return Stream.of(
            listed("New steps", comparison.newSteps()),
            listed("Vanished steps", comparison.vanishedSteps()),
            listed("New methods", comparison.newMethods()),
            listed("Vanished methods", comparison.vanishedMethods()))
        .filter(sentence -> !sentence.isEmpty())
        .toList();
  }

  private static String listed(String what, List<String> names) {
    return names.isEmpty() ? "" : what + ": " + Text.list(names) + ".";
  }

  private String headings(String first) {
    return first
        + "|>Reference|>Candidate|>Change"
        + (comparison.tested() ? "|>Interval" : "")
        + "|Verdict";
  }

  private Row row(MetricChange change, String... first) {
    Double share = change.change();
    Stream<String> figures =
        Stream.of(
            change.verdict() == ChangeVerdict.NEW
                ? ResultTables.NONE
                : change.unit().format(change.reference()),
            change.verdict() == ChangeVerdict.VANISHED
                ? ResultTables.NONE
                : change.unit().format(change.candidate()),
            share == null ? ResultTables.NONE : MetricChange.formatPercent(share));
    Stream<String> last =
        Stream.of(change.interval(), verdict(change)).skip(comparison.tested() ? 0 : 1);
    return new Row(
        tone(change.verdict()),
        Stream.of(Stream.of(first), figures, last).flatMap(cells -> cells).toList());
  }

  private static String verdict(MetricChange change) {
    String word = change.verdict().toString();
    if (!change.figure().matches("p50|p95|mean|(self )?time per .*")) {
      word = word.replace("slower", "worse").replace("faster", "better");
    }
    return change.note().isEmpty() ? word : change.note();
  }

  private static String signed(double millis) {
    return (millis < 0 ? "-" : "+") + millis(Math.abs(millis));
  }

  /** The verdict "same" is neutral in a row, but good as the verdict of the whole page. */
  static Tone headlineTone(ChangeVerdict verdict) {
    return verdict == ChangeVerdict.SAME ? Tone.GOOD : tone(verdict);
  }

  static Tone tone(ChangeVerdict verdict) {
    return switch (verdict) {
      case SLOWER -> Tone.BAD;
      case FASTER -> Tone.GOOD;
      case INCONCLUSIVE -> Tone.DOUBTFUL;
      default -> Tone.PLAIN;
    };
  }
}
