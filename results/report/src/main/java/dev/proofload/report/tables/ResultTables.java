package dev.proofload.report.tables;

import static dev.proofload.text.Numbers.count;
import static dev.proofload.text.Numbers.millis;

import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.metrics.UserStatus;
import dev.proofload.metrics.Window;
import dev.proofload.report.Section;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A result's metrics as tables, shared by the page and the terminal. */
public final class ResultTables {
  /** Shown where there is no sample, since 0 ms would look like a measurement. */
  public static final String NONE = "–";

  static final String TIME_HEADINGS = ">p50|>p95|>p99|>max";

  private ResultTables() {}

  public static Table rules(Result result) {
    return Table.of(
        "Verdict|Rule|Found",
        result.rules().stream()
            .map(r -> Row.of(tone(r.verdict()), r.verdict().toString(), r.rule(), r.reason())));
  }

  /** The rules, unless there is only the one that always applies. */
  public static Section.Block customRules(Result result) {
    return result.rules().size() > 1
        ? new Section.TableBlock(rules(result))
        : new Section.Paragraphs(List.of());
  }

  /** The steps, with a total row unless it would repeat the only step. */
  public static Table steps(Result result) {
    List<Result.Step> steps = result.steps();
    boolean sum = steps.size() != 1 || steps.getFirst().count() != result.total().count();
    return Table.of(
        "Step|>Count|>Failed|>Rate|" + TIME_HEADINGS,
        Stream.concat(
            steps.stream().map(s -> step(s.failed() > 0 ? Tone.DOUBTFUL : Tone.PLAIN, name(s), s)),
            sum ? Stream.of(step(Tone.TOTAL, "total", result.total())) : Stream.empty()));
  }

  public static Table phases(Result result) {
    List<Result> phases = result.phases().size() > 1 ? result.phases() : List.of();
    return Table.of(
        "Phase|>Count|>Failed|>Rate|" + TIME_HEADINGS,
        IntStream.range(0, phases.size())
            .mapToObj(
                i -> {
                  Result phase = phases.get(i);
                  String name =
                      "%s: %s, %s".formatted(i + 1, count(phase.users(), "user"), phase.verdict());
                  return step(tone(phase.verdict()), name, phase.total());
                }));
  }

  public static Table errors(Result result) {
    return errors(result.errors());
  }

  public static Table errors(List<Result.ErrorCount> errors) {
    return Table.of(
        ">Count|Error|Step|>First user|Sample",
        errors.stream()
            .map(
                error ->
                    Row.of(
                        Tone.BAD,
                        count(error.count()),
                        error.kind(),
                        error.step(),
                        error.user() == null ? NONE : "user " + error.user(),
                        error.sample())));
  }

  /** Times that are not steps: whole iterations, service time under a schedule, connecting. */
  public static Table otherTimes(Result result) {
    Stream.Builder<Row> rows = Stream.builder();
    Result.Step total = result.total();
    if (result.steps().size() > 1) {
      var iterations = result.iterations();
      rows.add(latencyRow(Tone.PLAIN, iterations.latencyMs(), "whole iteration"));
    }
    if (!total.serviceMs().equals(total.latencyMs())) {
      rows.add(latencyRow(Tone.PLAIN, total.serviceMs(), "service (from the actual start)"));
    }
    for (Result.Timer timer : result.timers()) {
      rows.add(
          latencyRow(Tone.PLAIN, timer.latencyMs(), timer.name() + " × " + count(timer.count())));
    }
    return Table.of("Other times|" + TIME_HEADINGS, rows.build());
  }

  /** What the probes saw. */
  public static Table gauges(Result result) {
    return Table.of(
        "Probe|Gauge|>First|>Mean|>Max|>Last|>Limit",
        result.gauges().stream().map(ResultTables::gauge));
  }

  private static Row gauge(Result.Gauge gauge) {
    GaugeKey key = new GaugeKey(gauge.probe(), gauge.name());
    return Row.of(
        Tone.PLAIN,
        key.probe(),
        key.label(),
        key.format(gauge.first()),
        key.format(gauge.mean()),
        key.format(gauge.max()),
        key.format(gauge.last()),
        gauge.limit() == null ? NONE : key.format(gauge.limit()));
  }

  public static Table users(Stream<UserStatus> users) {
    return Table.of(
        ">User|Scenario|State|>Iterations|>Time|Last error",
        users.map(
            user ->
                Row.of(
                    user.lastError().isEmpty() ? Tone.PLAIN : Tone.BAD,
                    Integer.toString(user.id()),
                    user.scenario(),
                    user.state(),
                    Numbers.count(user.iterations()),
                    Numbers.millis(user.seconds() * 1000),
                    user.lastError())));
  }

  public static Table counters(Result result) {
    return Table.of(
        "Counter|>Total",
        result.counters().entrySet().stream()
            .map(counter -> Row.of(Tone.PLAIN, counter.getKey(), count(counter.getValue()))));
  }

  /** As in {@code 500 iterations in 10 s: 498 ok (49.8/s), 2 failed}. */
  public static String iterations(Result result) {
    Result.Iterations all = result.iterations();
    return "%s in %s: %s ok (%s)"
            .formatted(
                count(all.scheduled(), "iteration"),
                millis(result.seconds() * 1000),
                count(all.ok()),
                Numbers.rate(all.okRate()))
        + (all.failed() > 0 ? ", " + count(all.failed()) + " failed" : "")
        + (all.cut() > 0 ? ", " + count(all.cut()) + " cut at the end" : "")
        + (all.missed() > 0 ? ", " + count(all.missed()) + " never started" : "");
  }

  public static String verdict(Result result) {
    return result.verdict().toString();
  }

  public static Tone tone(Result result) {
    return tone(result.verdict());
  }

  public static Tone tone(Verdict verdict) {
    return switch (verdict) {
      case PASS -> Tone.GOOD;
      case FAIL -> Tone.BAD;
      case INVALID -> Tone.DOUBTFUL;
    };
  }

  public static String time(Result.Latency of, double millis) {
    return of.max() == 0 ? NONE : millis(millis);
  }

  /** Adds the group suffix, unless the name already has it to distinguish it from a request. */
  static String name(Result.Step step) {
    boolean unmarked = step.group() && !step.name().endsWith(Window.GROUP_SUFFIX);
    return unmarked ? step.name() + Window.GROUP_SUFFIX : step.name();
  }

  private static Row step(Tone tone, String name, Result.Step step) {
    return latencyRow(
        tone,
        step.latencyMs(),
        name,
        count(step.count()),
        count(step.failed()),
        Numbers.rate(step.rate()));
  }

  static Row latencyRow(Tone tone, Result.Latency latency, String... first) {
    Stream<String> times =
        Stream.of(latency.p50(), latency.p95(), latency.p99(), latency.max())
            .map(millis -> time(latency, millis));
    return new Row(tone, Stream.concat(Stream.of(first), times).toList());
  }
}
