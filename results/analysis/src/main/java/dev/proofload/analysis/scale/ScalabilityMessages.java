package dev.proofload.analysis.scale;

import static dev.proofload.text.Numbers.percent;
import static dev.proofload.text.Numbers.rate;

import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;

/** Says where throughput stops growing, and why. */
final class ScalabilityMessages {
  private ScalabilityMessages() {}

  static String peak(MeasuredCurve curve, Law law) {
    double peak = law.peakUsers();
    String where = "%s, at %s".formatted(users(peak), rate(law.throughput(peak)));
    return (peak > curve.last().users()
                ? "Throughput should peak beyond the levels measured, near %s, and then fall."
                : "Throughput peaks at %s, and then falls.")
            .formatted(where)
        + " Coherency (the cost of keeping users in step) is why it falls"
        + (law.contentionShare(peak) > 0.5
            ? "; up to the peak, contention (waiting for something shared) costs more."
            : ", and costs more than contention.");
  }

  static String noPeak(MeasuredCurve curve, UslFit fit, boolean suggested) {
    Law law = fit.law();
    double last = curve.last().users();
    if (law.slowdown(last) / law.slowdown(curve.first().users()) < 1.1 && curve.growing()) {
      return "Throughput grows in step with users, up to %s at %s. No limit is in sight: add higher levels."
          .formatted(rate(curve.last().throughput()), users(last));
    } else if (law.contentionShare(last) <= 0.5 && law.coherency() <= fit.margin(0, 0, 1)) {
      return measured(curve)
          + " These levels cannot tell whether contention or coherency is why: add more, or repeat them.";
    }
    String why =
        law.contentionShare(last) > 0.5
            ? " Contention (waiting for something shared) holds it back"
            : " Coherency (the cost of keeping users in step) holds it back";
    if (suggested) {
      return measured(curve)
          + why
          + ". The fit suggests a turn near %s, but no level shows a fall: add higher ones."
              .formatted(users(law.peakUsers()));
    } else if (law.coherency() > 0 || law.contention() == 0) {
      return measured(curve) + why + ", but these levels do not place a peak.";
    }
    double ceiling = law.singleRate() / law.contention();
    return measured(curve)
        + why
        + (curve.growing() && ceiling < 4 * curve.best().throughput()
            ? ", under a ceiling near " + rate(ceiling)
            : "")
        + ", and there is no sign of a peak.";
  }

  static String unreliableFit(MeasuredCurve curve, double scatter, List<Integer> limited) {
    if (!limited.isEmpty()) {
      return generatorLimited(limited) + " At the other levels: " + measured(curve);
    }
    return measured(curve)
        + " The scalability law fits poorly (it is off by %s of the best throughput), so nothing is extrapolated."
            .formatted(percent(scatter))
        + (curve.growing() || curve.falling()
            ? ""
            : " A sharp knee is typical of contention for a fixed pool.");
  }

  static String tooFewLevels(Optional<MeasuredCurve> curve, long levels, List<Integer> limited) {
    if (!limited.isEmpty()) {
      return generatorLimited(limited)
          + curve.map(s -> " At the other levels: " + measured(s)).orElse("");
    }
    return curve.map(s -> measured(s) + " ").orElse("")
        + "Too few levels to fit a curve (%s with any throughput, of the %s that it takes), so nothing is extrapolated."
            .formatted(levels, Scalability.MIN_LEVELS);
  }

  private static String generatorLimited(List<Integer> limited) {
    return "The generator was the limit at %s %s, so nothing is extrapolated: give it more processors."
        .formatted(
            Text.list(limited.stream().map(Object::toString).toList()),
            limited.equals(List.of(1)) ? "user" : "users");
  }

  private static String measured(MeasuredCurve curve) {
    Point best = curve.best();
    Point last = curve.last();
    if (curve.first().equals(last)) {
      return "Throughput was %s.".formatted(at(last));
    } else if (curve.growing()) {
      return "Throughput was still growing, to %s.".formatted(at(last));
    } else if (curve.fallFromBest() > 0.1) {
      return "Throughput was highest with %s, and fell to %s.".formatted(at(best), at(last));
    }
    return "Throughput stops growing at about %s, with %s; the best was %s."
        .formatted(users(curve.knee().users()), rate(curve.knee().throughput()), at(best));
  }

  private static String at(Point point) {
    return rate(point.throughput()) + " at " + users(point.users());
  }

  private static String users(double users) {
    return Numbers.format(users) + (users == 1 ? " user" : " users");
  }
}
