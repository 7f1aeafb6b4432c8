package dev.proofload.report.run;

import dev.proofload.analysis.soak.Finding;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.report.Chart;
import dev.proofload.report.ModuleTimeline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Charts a soak's resources, leaking ones first, above the modules that ran at the time. */
final class SoakCharts {
  private static final int MIN_CHARTS = 2;
  private static final int MAX_CHARTS = 6;

  private SoakCharts() {}

  static ModuleTimeline of(SoakAnswer answer) {
    SoakAnswer.Series series = answer.series();
    long leaks = answer.health().stream().filter(h -> h.state() == SoakAnswer.State.LEAK).count();
    List<Chart> charts =
        answer.health().stream()
            .sorted(Comparator.comparingInt(SoakCharts::rank))
            .limit(Math.clamp(leaks, MIN_CHARTS, MAX_CHARTS))
            .map(health -> chart(answer, health.gauge()))
            .toList();
    List<ModuleTimeline.Lane> lanes = new ArrayList<>();
    series
        .modules()
        .forEach(
            (name, instances) -> {
              boolean blamed = answer.findings().stream().anyMatch(f -> name.equals(f.module()));
              lanes.add(ModuleTimeline.Lane.of(name, blamed, series.time(), instances));
            });
    return new ModuleTimeline(charts, series.time().size() < 2 ? List.of() : lanes);
  }

  private static int rank(SoakAnswer.Health health) {
    GaugeKey key = GaugeKey.parse(health.gauge()).orElseThrow();
    int place =
        List.of(GaugeKey.DESCRIPTORS, GaugeKey.MEMORY, GaugeKey.LIVE_HEAP).indexOf(key.name());
    return health.state() == SoakAnswer.State.LEAK
        ? -100
        : health.state() == SoakAnswer.State.UNCLEAR
            ? -50
            : key.probe().equals("self") ? 10 - place : -place;
  }

  private static Chart chart(SoakAnswer answer, String gauge) {
    GaugeKey key = GaugeKey.parse(gauge).orElseThrow();
    List<Double> time = answer.series().time();
    List<Chart.Line> lines = new ArrayList<>();
    List<Double> values = answer.series().gauges().getOrDefault(gauge, List.of());
    lines.add(new Chart.Line(key.label(), "blue", false, points(values)));
    for (Finding finding : answer.findings()) {
      Finding.Rise rise = finding.growth();
      double from = Optional.ofNullable(finding.at()).orElse(0.0);
      if (rise != null && rise.gauge().equals(gauge)) {
        List<Double> line =
            time.stream()
                .map(
                    at ->
                        at < from || at > rise.until()
                            ? Double.NaN
                            : rise.level() - (rise.until() - at) * rise.perHour() / 3600)
                .toList();
        lines.add(new Chart.Line("the leak", "red", true, points(line)));
      }
    }
    return new Chart(key.probe() + ": " + key.label(), key.unit(), points(time), lines, List.of());
  }

  private static List<@Nullable Double> points(List<Double> values) {
    List<@Nullable Double> points = new ArrayList<>();
    values.forEach(
        v -> points.add(Double.isFinite(v) ? Double.valueOf(Math.rint(v * 1e3) / 1e3) : null));
    return points;
  }
}
