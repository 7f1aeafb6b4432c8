package dev.proofload.probes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A page of metrics in Prometheus's text format. */
final class ScrapedMetrics {
  private static final Pattern SAMPLE =
      Pattern.compile(
          "\\s*+([a-zA-Z_:][\\w:]*+)\\s*+(\\{(?:[^\"}]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+})?"
              + "\\s*+([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)(?:\\s.*)?");
  private static final Pattern TYPE = Pattern.compile("\\s*#\\s*TYPE\\s+(\\S+)\\s+(\\w+)\\s*");

  /** One time series. Its labels are as written, with their braces. */
  record Series(String labels, double value) {}

  private final Map<String, List<Series>> metrics = new HashMap<>();
  private final Map<String, String> types = new HashMap<>();

  /** Skips lines that have no finite value. */
  ScrapedMetrics(String page) {
    page.lines().forEach(this::add);
  }

  private void add(String line) {
    Matcher sample = SAMPLE.matcher(line);
    if (sample.matches()) {
      String labels = sample.group(2) == null ? "" : sample.group(2);
      metrics
          .computeIfAbsent(sample.group(1), name -> new ArrayList<>())
          .add(new Series(labels, Double.parseDouble(sample.group(3))));
    } else if (sample.usePattern(TYPE).matches()) {
      types.put(sample.group(1), sample.group(2));
    }
  }

  Set<String> names() {
    return metrics.keySet();
  }

  List<Series> series(String name) {
    return metrics.getOrDefault(name, List.of());
  }

  /** Whether a metric only ever counts up. Its name decides only if the page gives it no type. */
  boolean isCounter(String name) {
    String family = name.replaceFirst("_(total|count|sum|bucket)$", "");
    return switch (types.getOrDefault(name, "untyped")) {
      case "counter" -> true;
      case "untyped", "unknown" ->
          !family.equals(name) && !"gaugehistogram".equals(types.get(family));
      default -> false;
    };
  }

  /** The sum of the first of these metrics that is there; NaN if none is. */
  double sum(String... names) {
    return sumWithLabel("", names);
  }

  /** The same for the series with a label. Values below 0 stand for "unknown", and are left out. */
  double sumWithLabel(String label, String... names) {
    for (String name : names) {
      List<Series> found =
          series(name).stream().filter(s -> s.value() >= 0 && s.labels().contains(label)).toList();
      if (!found.isEmpty()) {
        return found.stream().mapToDouble(Series::value).sum();
      }
    }
    return Double.NaN;
  }
}
