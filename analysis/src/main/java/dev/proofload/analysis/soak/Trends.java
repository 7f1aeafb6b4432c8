package dev.proofload.analysis.soak;

import static dev.proofload.analysis.soak.Finding.time;

import dev.proofload.analysis.soak.SoakAnswer.Health;
import dev.proofload.analysis.soak.SoakAnswer.State;
import dev.proofload.figures.GaugeKey;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The leaks and drifts in a chronicle, worded. */
final class Trends {
  private static final Growth.Least DRIFT = new Growth.Least(1, 0.5);

  /** A time in which the load is even and the target is one process, after its baseline. */
  record Stretch(double from, double until) {}

  final List<Finding> findings = new ArrayList<>();
  final List<Health> health = new ArrayList<>();

  private final Chronicle chronicle;
  private final List<String> modules;

  Trends(Chronicle chronicle, List<String> modules) {
    this.chronicle = chronicle;
    this.modules = modules;
  }

  /** The least growth that counts as a leak; nothing for a gauge that cannot leak. */
  private Optional<Growth.Least> least(GaugeKey key) {
    String name = key.name();
    boolean garbage =
        name.equals(GaugeKey.HEAP)
            && (key.probe().matches("self|jmx:.*")
                || chronicle.gauges.containsKey(
                    new GaugeKey(key.probe(), GaugeKey.LIVE_HEAP).key()));
    if (garbage || name.endsWith("_percent") || name.endsWith("/s")) {
      return Optional.empty();
    }
    // Compiled code and classes go on arriving for a long time.
    double amount = name.equals(GaugeKey.NON_HEAP) ? 50 : name.endsWith("_mb") ? 8 : 5;
    return Optional.of(new Growth.Least(amount, 0.05));
  }

  /** The module that a gauge belongs to: a command's own, or the only one that runs. */
  Optional<String> owner(GaugeKey key) {
    return modules.stream()
        .filter(module -> modules.size() == 1 || key.name().startsWith(Fact.gaugesOf(module)))
        .max(Comparator.comparingInt(String::length));
  }

  void leak(GaugeKey key, Trace trace, List<Stretch> stretches) {
    Optional<Growth.Least> least = least(key);
    List<Course> courses = courses(trace, stretches);
    if (least.isEmpty() || courses.isEmpty()) {
      return;
    }
    Optional<Finding> found = Optional.empty();
    boolean unclear = false;
    for (Course course : courses) {
      Optional<Leak> leak = Leak.in(course, least.get());
      unclear |= leak.isPresent();
      found = leak.filter(Leak::certain).map(sure -> word(key, sure, course));
      if (found.isPresent()) {
        break;
      }
    }
    found.ifPresent(findings::add);
    Course longest = courses.getFirst();
    int edge = Math.ceilDiv(longest.size(), 10);
    health.add(
        new Health(
            key.key(),
            Arrays.stream(longest.floor(), 0, edge).min().orElseThrow(),
            Arrays.stream(longest.floor()).skip(longest.size() - edge).min().orElseThrow(),
            found.isPresent()
                ? State.LEAK
                : unclear
                    ? State.UNCLEAR
                    : longest.size() < Growth.FEWEST_SAMPLES
                        ? State.TOO_FEW_SAMPLES
                        : State.STEADY));
  }

  private Finding word(GaugeKey key, Leak leak, Course course) {
    Growth growth = leak.growth();
    Optional<String> module = owner(key).or(leak::module);
    Double limit = chronicle.limits.get(key.key());
    Double left = limit == null ? null : Math.max(0, limit - growth.level()) / growth.perSecond();
    String what =
        "%s (%s) by %s an hour %s"
            .formatted(
                key.label(),
                key.probe(),
                key.format(growth.perSecond() * 3600),
                since(growth, course));
    String end =
        limit == null || left == null
            ? ""
            : ", and would reach the limit of %s in %s".formatted(key.format(limit), time(left));
    List<String> suspects = leak.suspects().stream().map(s -> "'" + s.module() + "'").toList();
    String blame =
        modules.isEmpty()
            ? ""
            : suspects.isEmpty()
                ? " The module is unknown: no module's running time explains it."
                : " The module is unknown: part of it follows "
                    + String.join(" and ", suspects)
                    + ".";
    return new Finding(
        Finding.Kind.LEAK,
        module.orElse(null),
        module.isPresent()
            ? "'%s' leaks: it raised %s%s.".formatted(module.get(), what, end)
            : "A leak raised %s%s.%s".formatted(what, end, blame),
        growth.start(),
        rise(key.key(), growth, left == null ? null : left / 3600));
  }

  void drift(String step, Trace trace, List<Stretch> stretches) {
    for (Course course : courses(trace, stretches)) {
      Optional<Growth> found = Growth.in(course, course.time(), DRIFT);
      if (found.isPresent()) {
        Growth growth = found.get();
        double first = Arrays.stream(course.from(growth.start()).floor()).min().orElseThrow();
        String sentence =
            "'%s' drifts: its median latency rose from %s to %s %s."
                .formatted(
                    step,
                    Numbers.millis(first),
                    Numbers.millis(growth.level()),
                    since(growth, course));
        findings.add(
            new Finding(
                Finding.Kind.DRIFT,
                modules.contains(step) ? step : null,
                sentence,
                growth.start(),
                rise(step, growth, null)));
        return;
      }
    }
  }

  /** The longest first. */
  private List<Course> courses(Trace trace, List<Stretch> stretches) {
    return stretches.stream()
        .map(stretch -> chronicle.course(trace, stretch.from(), stretch.until()))
        .filter(course -> course.size() > 0)
        .sorted(Comparator.comparingInt(Course::size).reversed())
        .toList();
  }

  private static String since(Growth growth, Course course) {
    return growth.start() == course.time()[0]
        ? "ever since the baseline"
        : "from " + time(growth.start()) + " on";
  }

  private static Finding.Rise rise(String gauge, Growth growth, @Nullable Double hoursLeft) {
    return new Finding.Rise(
        gauge, growth.perSecond() * 3600, growth.end(), growth.level(), hoursLeft);
  }
}
