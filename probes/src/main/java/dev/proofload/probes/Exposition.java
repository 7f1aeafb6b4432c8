package dev.proofload.probes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A page of metrics in Prometheus's text format. */
final class Exposition {
  private static final Pattern SAMPLE =
      Pattern.compile(
          "\\s*+([a-zA-Z_:][\\w:]*+)\\s*+(\\{(?:[^\"}]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+})?"
              + "\\s*+([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)(?:\\s.*)?");
  private static final Pattern COUNTER = Pattern.compile("# TYPE (\\S+) counter\\s*");

  /** One time series. Its labels are as written, with their braces. */
  record Series(String labels, double value) {}

  private final Map<String, List<Series>> metrics = new HashMap<>();
  private final Set<String> counters = new HashSet<>();

  /** Lines that hold no finite value are passed over. */
  Exposition(String page) {
    page.lines().forEach(this::add);
  }

  private void add(String line) {
    Matcher sample = SAMPLE.matcher(line);
    if (sample.matches()) {
      String labels = sample.group(2) == null ? "" : sample.group(2);
      metrics
          .computeIfAbsent(sample.group(1), name -> new ArrayList<>())
          .add(new Series(labels, Double.parseDouble(sample.group(3))));
    } else if (sample.usePattern(COUNTER).matches()) {
      counters.add(sample.group(1));
    }
  }

  Set<String> names() {
    return metrics.keySet();
  }

  List<Series> series(String name) {
    return metrics.getOrDefault(name, List.of());
  }

  /** Whether a metric only ever counts up. */
  boolean counts(String name) {
    return counters.contains(name) || name.matches(".*_(total|count|sum|bucket)");
  }

  /** The sum of the first of these metrics that is there; NaN if none is. */
  double sum(String... names) {
    return sumWith("", names);
  }

  /** The same for the series with a label. Values below 0 stand for "unknown", and are left out. */
  double sumWith(String label, String... names) {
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
