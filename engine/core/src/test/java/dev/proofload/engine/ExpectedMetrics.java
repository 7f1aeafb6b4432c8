package dev.proofload.engine;

import dev.proofload.engine.RandomCase.FaultKind;
import dev.proofload.engine.ServerRecord.Outcome;
import dev.proofload.engine.ServerRecord.Period;
import dev.proofload.engine.ServerRecord.Work;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The figures of one step, or of all, in one period. Each is a range, because work that crosses the
 * period's edge can fairly be counted on either side.
 */
final class ExpectedMetrics {
  record Range(double least, double most) {
    static final Range ANY = new Range(0, Double.POSITIVE_INFINITY);

    static Range of(double... readings) {
      return new Range(
          DoubleStream.of(readings).min().orElseThrow(),
          DoubleStream.of(readings).max().orElseThrow());
    }

    boolean holds(double value) {
      return least - 1e-9 <= value && value <= most + 1e-9;
    }
  }

  private final RandomCase given;
  private final Period period;
  private final boolean total;

  /** Whether the grace period belongs to this period. */
  private final boolean last;

  private final List<Work> requests;
  private final List<Work> iterations;
  private final double idleGrace;

  ExpectedMetrics(RandomCase given, ServerRecord record, String step, String stage) {
    this.given = given;
    period = record.period(stage);
    total = step.isEmpty();
    requests = record.requests.stream().filter(it -> total || it.step().equals(step)).toList();
    iterations = record.iterations;
    idleGrace = record.idleGrace();
    last = period.until() == record.period("").until();
  }

  Range of(String metric) {
    return switch (metric) {
      case "rate" -> rate(total ? iterations : requests);
      case "errors" -> errors();
      default -> time(metric);
    };
  }

  Range requests(Predicate<Work> which) {
    return count(sent(), which);
  }

  Range iterations(Predicate<Work> which) {
    return count(iterations, which);
  }

  Range requestRate() {
    return rate(requests);
  }

  /** What was never sent counts in the total, but in no step. */
  private List<Work> sent() {
    Stream<Work> missed = iterations.stream().filter(it -> total && it.outcome() == Outcome.MISSED);
    return Stream.concat(requests.stream(), missed).toList();
  }

  private boolean own(Work work) {
    return work.due() >= period.from() && (last || work.due() < period.until());
  }

  private boolean carriedIn(Work work) {
    return work.due() < period.from() && work.end() > period.from();
  }

  private Range count(List<Work> all, Predicate<Work> which) {
    long own = all.stream().filter(which).filter(this::own).count();
    long carried = all.stream().filter(which).filter(this::carriedIn).count();
    return Range.of((double) own, (double) (own + carried));
  }

  /**
   * Successes in a second. Work that was under way at the end may count if it then took no longer
   * than is usual, and under a schedule a healthy server's must.
   */
  private Range rate(List<Work> all) {

    double inside = 0;
    double begun = 0;
    double most = 0;
    double shifted = 0;
    for (Work work : all) {
      if (work.outcome() == Outcome.OK) {
        double usual = (double) work.script().usual().toMillis();
        boolean prompt =
            work.start() - work.due() < 1
                && work.end() - work.start() <= usual
                && work.script().scheduled();
        inside += period.holds(work.end()) ? 1 : 0;
        // The load's replies are due over a period as long as its own, the usual time later.
        shifted += period.holds(work.end() - usual) ? 1 : 0;
        begun += period.holds(work.due()) && (prompt || period.holds(work.end())) ? 1 : 0;
        most +=
            work.end() >= period.from() && work.end() < period.until() + allowance(usual) ? 1 : 0;
      }
    }
    double least =
        given.fault().trouble() == FaultKind.NONE && period.from() == 0
            ? begun
            : Math.min(
                Math.min(inside, begun),
                given.fault().trouble() == FaultKind.NONE ? inside : shifted);
    return Range.of(
        Math.max(0, least * 0.96 - 1) / period.seconds(), (most + 1) / period.seconds());
  }

  /** If the fault is there from the first second, nobody can know the usual time exactly. */
  private double allowance(double usual) {
    double slower =
        switch (given.fault().trouble()) {
          case SLOW_DOWN -> 2 * 1000 * given.fault().size();
          case OVERLOAD -> 2 * 1000 / given.fault().size();
          default -> 0;
        };
    Duration firstSecond = given.scripts().getFirst().load().warmup().plusSeconds(1);
    return given.fault().from().compareTo(firstSecond) < 0
        ? 4 * Math.max(usual + slower, 300)
        : 1.2 * usual + slower;
  }

  private Range errors() {
    Range steps = failedShare(sent());
    Range whole = total ? failedShare(iterations) : steps;
    return new Range(Math.max(steps.least(), whole.least()), Math.max(steps.most(), whole.most()));
  }

  private Range failedShare(List<Work> all) {
    Range good = count(all, work -> !work.failed());
    Range bad = count(all, Work::failed);
    return good.least() + bad.least() == 0
        ? Range.ANY
        : Range.of(
            bad.least() / (bad.least() + good.most()), bad.most() / (bad.most() + good.least()));
  }

  /**
   * Work that is stuck as the period begins counts with at least its wait inside the period, and at
   * most its whole wait. Work that only crosses the edge, in under a second or its usual time, may
   * be left out.
   */
  private Range time(String metric) {
    List<Work> timed = sent().stream().filter(work -> work.outcome() != Outcome.ERROR).toList();
    double[] own =
        timed.stream().filter(this::own).mapToDouble(it -> it.end() - it.due()).toArray();
    List<Work> carried = timed.stream().filter(this::carriedIn).toList();
    double[] inside = carried.stream().mapToDouble(this::waitInside).toArray();
    double[] stuck = carried.stream().filter(this::stuck).mapToDouble(this::waitInside).toArray();
    double[] whole = carried.stream().mapToDouble(it -> it.end() - it.due()).toArray();
    // An error may count with its wait, as long as that flatters nothing.
    double[] slowestError =
        requests.stream()
            .filter(it -> it.outcome() == Outcome.ERROR && (own(it) || carriedIn(it)))
            .mapToDouble(it -> it.end() - it.due())
            .max()
            .stream()
            .toArray();
    if (own.length + stuck.length == 0) {
      return Range.ANY;
    }
    Range range =
        Range.of(
            metric(metric, own, stuck), metric(metric, own, inside), metric(metric, own, whole));
    if (!metric.equals("max") && !carried.isEmpty()) {
      // Each of those carried in may or may not be a sample.
      double[] low = new double[carried.size()];
      double[] high = new double[carried.size()];
      Arrays.fill(high, metric("max", own, whole));
      range = new Range(metric(metric, own, low), metric(metric, own, high));
    }
    // Times keep three digits, and a node may wait some milliseconds for its rows.
    double slack = given.nodes() > 0 && given.rows() > 0 ? 20 : 0.01;
    boolean missed = timed.stream().anyMatch(work -> work.outcome() == Outcome.MISSED);
    return new Range(
        range.least() * 0.998 - slack - (missed ? idleGrace : 0),
        Math.max(range.most(), (slowestError.length == 0 ? 0 : metric(metric, own, slowestError)))
                * 1.002
            + slack);
  }

  private boolean stuck(Work work) {
    return waitInside(work) > Math.max(1000, work.script().usual().toMillis());
  }

  private double waitInside(Work work) {
    return Math.min(work.end(), period.until()) - period.from();
  }

  /**
   * The share of the period in which every user of a closed load waited, and had done so for longer
   * than a limit. A schedule would have had that share of its requests over the limit.
   */
  double stalledShare(double limit) {
    double stalled = 0;
    for (Work work : requests) {
      double from = Math.max(work.start(), period.from()) + limit;
      double until = Math.min(work.end(), period.until());
      stalled = Math.max(stalled, until - from);
    }
    return stalled / 1000 / period.seconds();
  }

  private static double metric(String metric, double[] some, double[] more) {
    double[] sorted =
        DoubleStream.concat(DoubleStream.of(some), DoubleStream.of(more)).sorted().toArray();
    if (metric.equals("mean")) {
      return DoubleStream.of(sorted).average().orElseThrow();
    }
    int percent = metric.equals("max") ? 100 : Integer.parseInt(metric.substring(1));
    return sorted[Math.ceilDiv(sorted.length * percent, 100) - 1];
  }
}
