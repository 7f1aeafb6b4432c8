package dev.proofload.console.prometheus;

import java.util.Map;

/** Prometheus's text format. Every name gets the prefix {@code proofload_}. */
final class ExpositionWriter {
  private final StringBuilder text = new StringBuilder();

  static String label(String name, String value) {
    return name
        + "=\""
        + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
        + '"';
  }

  void family(String name, String type, String help) {
    text.append("# HELP proofload_").append(name).append(' ').append(help).append('\n');
    text.append("# TYPE proofload_").append(name).append(' ').append(type).append('\n');
  }

  /**
   * Writes a metric's values, keyed by labels. It is a counter if its name ends in {@code _total},
   * and otherwise a gauge.
   */
  void values(String name, String help, Map<String, ? extends Number> values) {
    family(name, name.endsWith("_total") ? "counter" : "gauge", help);
    values.forEach((labels, value) -> sample(name, labels, value));
  }

  void value(String name, String help, Number value) {
    values(name, help, Map.of("", value));
  }

  void sample(String name, String labels, Number value) {
    text.append("proofload_").append(name);
    if (!labels.isEmpty()) {
      text.append('{').append(labels).append('}');
    }
    text.append(' ').append(value).append('\n');
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
