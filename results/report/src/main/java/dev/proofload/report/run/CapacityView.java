package dev.proofload.report.run;

import static dev.proofload.text.Numbers.rate;
import static java.util.stream.Collectors.toMap;

import dev.proofload.Result;
import dev.proofload.Result.Latency;
import dev.proofload.Verdict;
import dev.proofload.analysis.capacity.CapacityAnswer;
import dev.proofload.analysis.capacity.Trial;
import dev.proofload.report.Chart;
import dev.proofload.report.Page.Headline;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Charts;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.run.LevelChart.Series;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows a search for capacity: each trial, and the metrics at the rate that it found. */
final class CapacityView {
  private CapacityView() {}

  static AnswerView of(CapacityAnswer answer) {
    List<Trial> trials = answer.trials();
    Section search =
        Section.of("Trials", new TableBlock(table(trials)), new Charts(chart(trials), ""));
    Section best =
        answer
            .best()
            .map(
                trial ->
                    Section.of(
                        "At " + rate(trial.rate()),
                        ResultTables.customRules(trial.result()),
                        new TableBlock(ResultTables.steps(trial.result()))))
            .orElse(Section.of(""));
    return new AnswerView(
        "A search for capacity in " + Numbers.count(trials.size(), "trial"),
        List.of(
            new Headline("Highest rate passed", formatRate(answer.passedRate())),
            new Headline("Rate that failed", formatRate(answer.failedRate())),
            new Headline("p50 at the highest", atBest(answer, Latency::p50)),
            new Headline("p99 at the highest", atBest(answer, Latency::p99))),
        List.of(search, best),
        true);
  }

  private static String formatRate(@Nullable Double perSecond) {
    return perSecond == null ? ResultTables.NONE : rate(perSecond);
  }

  private static String atBest(CapacityAnswer answer, ToDoubleFunction<Latency> metric) {
    return answer
        .best()
        .map(CapacityView::latency)
        .map(latency -> ResultTables.time(latency, metric.applyAsDouble(latency)))
        .orElse(ResultTables.NONE);
  }

  private static Table table(List<Trial> trials) {
    return Table.of(
        "Trial|>Rate|>Time|>p50|>p99|Why",
        IntStream.range(0, trials.size()).mapToObj(i -> row(i + 1, trials.get(i))));
  }

  private static Row row(int number, Trial trial) {
    Result result = trial.result();
    Latency latency = latency(trial);
    return Row.of(
        ResultTables.tone(trial.verdict()),
        number + ": " + trial.verdict(),
        rate(trial.rate()),
        Numbers.millis(result.seconds() * 1000),
        ResultTables.time(latency, latency.p50()),
        ResultTables.time(latency, latency.p99()),
        trial.verdict() == Verdict.PASS ? "" : trial.reason());
  }

  /**
   * Plots only the trials that passed. An overloaded trial's latency depends on how long it ran,
   * and would dwarf the rest.
   */
  private static List<Chart> chart(List<Trial> trials) {
    return LevelChart.of(
        "Latency in the trials that passed",
        "ms",
        "/s",
        List.of(
            new Series("p50", "teal", false, passed(trials, Latency::p50)),
            new Series("p99", "violet", false, passed(trials, Latency::p99))));
  }

  private static Map<Double, Double> passed(List<Trial> trials, ToDoubleFunction<Latency> metric) {
    return trials.stream()
        .filter(trial -> trial.verdict() == Verdict.PASS)
        .collect(toMap(Trial::rate, trial -> metric.applyAsDouble(latency(trial)), Math::max));
  }

  private static Latency latency(Trial trial) {
    return trial.result().total().latencyMs();
  }
}
