package dev.proofload.rules;

import dev.proofload.BadInput;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.rules.Rule.Comparison;
import dev.proofload.rules.Rule.Metric;
import dev.proofload.text.Durations;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a rule from its text. */
public final class RuleParser {
  private static final int MAX_LENGTH = 1000;
  private static final String NAME = "[\\p{L}_][\\p{L}\\p{N}_. -]*?";
  private static final Pattern RULE =
      Pattern.compile(
          "(?:(?<step>.+):)?\\s*(?<metric>%s)(?:\\s*/\\s*(?<per>%s))?\\s*(?<sign>[<>]=?)\\s*"
                  .formatted(NAME, NAME)
              + "(?<value>[^<>]+?)(?:\\s+during\\s+(?<stage>.+?))?(?:\\s+over\\s+(?<over>\\d.*))?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern NUMBER = Pattern.compile("(-?\\d*\\.?\\d+)\\s*(%|/s|MB|)");
  private static final Pattern LIKE_A_PERCENTILE = Pattern.compile("p[\\d.]+|avg|average|median");

  private RuleParser() {}

  public static Rule parseForWholeRun(String written) {
    Rule rule = parse(written);
    if (!rule.over().isZero()) {
      throw new BadInput(
          "The rule '%s' judges the whole run, so it has no 'over'. Use --abort-unless for that."
              .formatted(rule));
    }
    return rule;
  }

  public static Rule parse(String written) {
    String text = Text.plain(written).strip();
    Matcher parts = RULE.matcher(text);
    if (text.length() > MAX_LENGTH || !parts.matches()) {
      throw syntaxError(
          text, "Write [STEP: ]METRIC < VALUE[ during STAGE], as in 'login: p99 < 200ms'.");
    }
    String step = optional(parts, "step");
    String value = parts.group("value").strip();
    Metric metric = metric(text, parts.group("metric"), optional(parts, "per"), value);
    if (metric instanceof Metric.Counter counter && !step.isEmpty() && !isGauge(step, counter)) {
      throw syntaxError(
          text,
          "A step has no metric '%s'. Use %s, errors or rate."
              .formatted(counter.name(), String.join(", ", MetricValue.LATENCY_METRICS.keySet())));
    }
    String over = optional(parts, "over");
    return new Rule(
        text,
        step,
        metric,
        switch (parts.group("sign")) {
          case "<" -> Comparison.BELOW;
          case "<=" -> Comparison.AT_MOST;
          case ">" -> Comparison.ABOVE;
          default -> Comparison.AT_LEAST;
        },
        limit(text, metric, value),
        optional(parts, "stage"),
        over.isEmpty() ? Duration.ZERO : time(text, over));
  }

  /** A probe's name, such as {@code pid:4711}, may stand where a step's does. */
  private static boolean isGauge(String step, Metric.Counter metric) {
    return metric.per().isEmpty()
        && (step.contains(":") || GaugeKey.BUILT_IN.contains(metric.name()));
  }

  private static Metric metric(String text, String name, String per, String value) {
    String key = name.toLowerCase(Locale.ROOT).replace("p99.9", "p999");
    if (!per.isEmpty()) {
      return new Metric.Counter(name, per);
    } else if (MetricValue.LATENCY_METRICS.containsKey(key)) {
      return new Metric.Time(key);
    } else if (key.equals("errors")) {
      return new Metric.Errors();
    } else if (key.equals("rate")) {
      return new Metric.Rate();
    } else if (LIKE_A_PERCENTILE.matcher(key).matches() || value.matches(".*\\d\\s*[a-zµ]+")) {
      throw syntaxError(
          text,
          "There is no latency metric '%s'. Use one of %s."
              .formatted(name, String.join(", ", MetricValue.LATENCY_METRICS.keySet())));
    }
    return new Metric.Counter(name, "");
  }

  private static double limit(String text, Metric metric, String value) {
    if (metric instanceof Metric.Time) {
      return time(text, value).toNanos() / 1e6;
    }
    // In "errors < 1" the 1 could be a count, a fraction or a percentage, so the % is required.
    record Units(List<String> allowed, String example) {}
    Units units =
        switch (metric) {
          case Metric.Errors errors -> new Units(List.of("%"), "a share, as in errors < 1%");
          case Metric.Rate rate -> new Units(List.of("", "/s"), "a number, as in rate > 100");
          case Metric.Counter gauge when inPercent(gauge) ->
              new Units(List.of("", "%"), "a percentage, as in cpu_percent < 80");
          case Metric.Counter gauge when gauge.per().isEmpty() && gauge.name().endsWith("_mb") ->
              new Units(List.of("", "MB"), "megabytes, as in heap_mb < 500");
          case Metric.Counter counter when counter.per().isEmpty() ->
              new Units(List.of(""), "a counter a plain number, or use errors or a ratio of two");
          default -> new Units(List.of("", "%"), "a number or a share, as in missed / calls < 3%");
        };
    Matcher number = NUMBER.matcher(value);
    if (!number.matches() || !(units.allowed().contains(number.group(2)) || value.equals("0"))) {
      throw syntaxError(
          text, "'%s' does not fit the metric. Give %s.".formatted(value, units.example()));
    }
    return new BigDecimal(number.group(1))
        .movePointLeft(number.group(2).equals("%") && !inPercent(metric) ? 2 : 0)
        .doubleValue();
  }

  private static boolean inPercent(Metric metric) {
    return metric instanceof Metric.Counter(String name, String per)
        && per.isEmpty()
        && name.endsWith("_percent");
  }

  private static Duration time(String text, String value) {
    try {
      return Durations.parse(value);
    } catch (BadInput e) {
      throw syntaxError(text, String.valueOf(e.getMessage()));
    }
  }

  private static String optional(Matcher parts, String group) {
    return Objects.requireNonNullElse(parts.group(group), "").strip();
  }

  private static BadInput syntaxError(String text, String fix) {
    return new BadInput("Cannot read the rule '%s'. %s".formatted(Text.shorten(text, 200), fix));
  }
}
