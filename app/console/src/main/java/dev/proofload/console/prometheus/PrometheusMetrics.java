package dev.proofload.console.prometheus;

import static dev.proofload.console.prometheus.ExpositionWriter.label;

import dev.proofload.Stage;
import dev.proofload.Verdict;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run's history as metrics. Like the summary, they leave out the warm-up. */
final class PrometheusMetrics implements Consumer<HistoryEntry> {
  /** The limit on distinct names, for each of steps, errors, counters and gauges. */
  static final int MAX_NAMES = 200;

  private static final String OTHER = "(other)";

  // Each map is keyed by its series' labels.
  private final Map<String, Long> iterations = new LinkedHashMap<>();
  private final Map<String, PrometheusHistogram> steps = new LinkedHashMap<>();
  private final Map<String, Long> errors = new LinkedHashMap<>();
  private final Map<String, Long> counters = new LinkedHashMap<>();
  private final Map<String, Double> gauges = new LinkedHashMap<>();
  private final PrometheusHistogram total = new PrometheusHistogram();
  private Map<String, Integer> info = Map.of();
  private long warmupIterations;
  private double measuredSeconds;
  private int users;
  private double targetRate;
  private @Nullable Verdict verdict;
  private @Nullable String text;

  PrometheusMetrics() {
    // Counters start at 0, or Prometheus's rate() would miss their first increase.
    List.of("ok", "failed", "cut", "missed").forEach(outcome -> count(outcome, 0));
  }

  synchronized void begin(String title, String run, Map<String, String> labels) {
    Map<String, String> all = new TreeMap<>(Map.of("title", title, "run", run));
    labels.forEach((name, value) -> all.put("label_" + name.replaceAll("\\W", "_"), value));
    String joined =
        all.entrySet().stream()
            .map(each -> label(each.getKey(), each.getValue()))
            .collect(Collectors.joining(","));
    info = Map.of(joined, 1);
    text = null;
  }

  @Override
  public synchronized void accept(HistoryEntry entry) {
    if (!(entry instanceof Interval interval)) {
      return;
    }
    text = null;
    measuredSeconds += interval.measured();
    users = interval.users();
    targetRate = interval.seconds() > 0 ? interval.asked() / interval.seconds() : 0;
    gauges.clear();
    interval.gauges().entrySet().stream()
        .sorted(
            Map.Entry.comparingByKey(
                (a, b) -> Boolean.compare(!isGeneratorGauge(a), !isGeneratorGauge(b))))
        .limit(MAX_NAMES)
        .forEach(gauge -> gauges.put(label("name", gauge.getKey()), gauge.getValue()));
    interval.windows().forEach(this::add);
  }

  private static boolean isGeneratorGauge(String gauge) {
    return gauge.startsWith("generator.");
  }

  private void add(String stage, Window window) {
    Outcomes started = window.started();
    long missed = window.missed().count();
    if (stage.equals(Stage.WARMUP)) {
      warmupIterations += started.count() + missed + window.cutThinking();
      return;
    }
    count("ok", started.count() - started.failed());
    count("failed", started.failed() - started.cut());
    count("cut", started.cut() + window.cutThinking());
    count("missed", missed);
    total.add(window.missed());
    window
        .steps()
        .forEach(
            (name, step) -> {
              String key = labelsOrOverflow(steps, label("step", name), label("step", OTHER));
              steps.computeIfAbsent(key, unused -> new PrometheusHistogram()).add(step);
            });
    window.leafSteps().forEach(total::add);
    for (var error : window.errors()) {
      String key = labelsOrOverflow(errors, error(error.step(), error.kind()), error(OTHER, OTHER));
      errors.merge(key, error.count(), Long::sum);
    }
    window
        .counters()
        .forEach(
            (name, amount) ->
                counters.merge(
                    labelsOrOverflow(counters, label("name", name), label("name", OTHER)),
                    amount,
                    Long::sum));
  }

  private void count(String outcome, long more) {
    iterations.merge(label("outcome", outcome), more, Long::sum);
  }

  private static String error(String step, String kind) {
    return label("step", step) + "," + label("kind", kind);
  }

  private static String labelsOrOverflow(Map<String, ?> known, String labels, String overflow) {
    return known.size() < MAX_NAMES || known.containsKey(labels) ? labels : overflow;
  }

  synchronized void end(Verdict verdict) {
    this.verdict = verdict;
    users = 0;
    targetRate = 0;
    text = null;
  }

  synchronized boolean ended() {
    return verdict != null;
  }

  /** Written once for each interval, however often it is asked for. */
  synchronized String text() {
    if (text == null) {
      ExpositionWriter out = new ExpositionWriter();
      writeState(out);
      writeTotals(out);
      steps(out);
      text = out.toString();
    }
    return text;
  }

  private void writeState(ExpositionWriter out) {
    out.values("run_info", "The run's title, folder and labels.", info);
    out.value("running", "1 until the run has ended.", verdict == null ? 1 : 0);
    out.values(
        "verdict",
        "The verdict, once the run has ended.",
        verdict == null
            ? Map.of()
            : Map.of(label("verdict", verdict.name().toLowerCase(Locale.ROOT)), 1));
    out.value("users", "Users at work in the last second.", users);
    out.value("asked_rate", "Arrivals per second that the load asked for.", targetRate);
    out.values("reading", "The generator's and the probes' gauges, in their own units.", gauges);
    out.value(
        "warmup_iterations_total",
        "Iterations of the warm-up, counted nowhere else.",
        warmupIterations);
  }

  private void writeTotals(ExpositionWriter out) {
    out.value("measured_seconds_total", "The measured time.", measuredSeconds);
    out.values("iterations_total", "Scheduled iterations, by how they ended.", iterations);
    out.value("steps_total", "Leaf steps and missed arrivals, failed or not.", total.count());
    out.value("steps_failed_total", "Those of them that failed.", total.failed());
    out.family("latency_seconds", "histogram", "Their latency, from when they were due.");
    total.write(out, "latency_seconds", "");
    out.values("errors_total", "Errors by step and kind.", errors);
    out.values("counts_total", "The counters of protocols and scenarios.", counters);
  }

  private void steps(ExpositionWriter out) {
    out.values(
        "step_runs_total",
        "Runs of one step or group, failed or not.",
        byStep(PrometheusHistogram::count));
    out.values(
        "step_failures_total", "Those of them that failed.", byStep(PrometheusHistogram::failed));
    out.family("step_latency_seconds", "histogram", "One step's latency.");
    steps.forEach((labels, step) -> step.write(out, "step_latency_seconds", labels));
  }

  private Map<String, Long> byStep(Function<PrometheusHistogram, Long> metric) {
    Map<String, Long> values = new LinkedHashMap<>();
    steps.forEach((labels, step) -> values.put(labels, metric.apply(step)));
    return values;
  }
}
