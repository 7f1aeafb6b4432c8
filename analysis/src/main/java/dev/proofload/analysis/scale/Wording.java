package dev.proofload.analysis.scale;

import static dev.proofload.text.Numbers.percent;
import static dev.proofload.text.Numbers.rate;

import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;

/** Says where throughput stops growing, and why. */
final class Wording {
  private Wording() {}

  static String peak(Shape shape, Law law) {
    double peak = law.peakUsers();
    String where = "%s, at %s".formatted(users(peak), rate(law.throughput(peak)));
    return (peak > shape.last().users()
                ? "Throughput should peak beyond the levels measured, near %s, and then fall."
                : "Throughput peaks at %s, and then falls.")
            .formatted(where)
        + " Coherency (the cost of keeping users in step) is why it falls"
        + (law.contentionShare(peak) > 0.5
            ? "; up to the peak, contention (waiting for something shared) costs more."
            : ", and costs more than contention.");
  }

  static String noPeak(Shape shape, Fit fit, boolean suggested) {
    Law law = fit.law();
    double last = shape.last().users();
    if (law.slowdown(last) / law.slowdown(shape.first().users()) < 1.1 && shape.growing()) {
      return "Throughput grows in step with users, up to %s at %s. No limit is in sight: add higher levels."
          .formatted(rate(shape.last().throughput()), users(last));
    } else if (law.contentionShare(last) <= 0.5 && law.coherency() <= fit.margin(0, 0, 1)) {
      return measured(shape)
          + " These levels cannot tell whether contention or coherency is why: add more, or repeat them.";
    }
    String why =
        law.contentionShare(last) > 0.5
            ? " Contention (waiting for something shared) holds it back"
            : " Coherency (the cost of keeping users in step) holds it back";
    if (suggested) {
      return measured(shape)
          + why
          + ". The fit suggests a turn near %s, but no level shows a fall: add higher ones."
              .formatted(users(law.peakUsers()));
    } else if (law.coherency() > 0 || law.contention() == 0) {
      return measured(shape) + why + ", but these levels do not place a peak.";
    }
    double ceiling = law.singleRate() / law.contention();
    return measured(shape)
        + why
        + (shape.growing() && ceiling < 4 * shape.best().throughput()
            ? ", under a ceiling near " + rate(ceiling)
            : "")
        + ", and there is no sign of a peak.";
  }

  static String doubted(Shape shape, double scatter, List<Integer> limited) {
    if (!limited.isEmpty()) {
      return generator(limited) + " At the other levels: " + measured(shape);
    }
    return measured(shape)
        + " The scalability law fits poorly (it is off by %s of the best throughput), so nothing is extrapolated."
            .formatted(percent(scatter))
        + (shape.growing() || shape.falling()
            ? ""
            : " A sharp knee is typical of contention for a fixed pool.");
  }

  static String unfitted(Optional<Shape> shape, long levels, List<Integer> limited) {
    if (!limited.isEmpty()) {
      return generator(limited) + shape.map(s -> " At the other levels: " + measured(s)).orElse("");
    }
    return shape.map(s -> measured(s) + " ").orElse("")
        + "Too few levels to fit a curve (%s with any throughput, of the %s that it takes), so nothing is extrapolated."
            .formatted(levels, Scalability.FEWEST_LEVELS);
  }

  private static String generator(List<Integer> limited) {
    return "The generator was the limit at %s %s, so nothing is extrapolated: give it more processors."
        .formatted(
            Text.list(limited.stream().map(Object::toString).toList()),
            limited.equals(List.of(1)) ? "user" : "users");
  }

  private static String measured(Shape shape) {
    Point best = shape.best();
    Point last = shape.last();
    if (shape.first().equals(last)) {
      return "Throughput was %s.".formatted(at(last));
    } else if (shape.growing()) {
      return "Throughput was still growing, to %s.".formatted(at(last));
    } else if (shape.fall() > 0.1) {
      return "Throughput was highest with %s, and fell to %s.".formatted(at(best), at(last));
    }
    return "Throughput stops growing at about %s, with %s; the best was %s."
        .formatted(users(shape.knee().users()), rate(shape.knee().throughput()), at(best));
  }

  private static String at(Point point) {
    return rate(point.throughput()) + " at " + users(point.users());
  }

  private static String users(double users) {
    return Numbers.figure(users) + (users == 1 ? " user" : " users");
  }
}
