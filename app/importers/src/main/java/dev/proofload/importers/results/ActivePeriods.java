package dev.proofload.importers.results;

import dev.proofload.text.Numbers;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The periods that a log covers, in microseconds. Gaps of over an hour are left out, so that
 * neither a stray timestamp nor a second run in the same file lowers the rates.
 */
final class ActivePeriods {
  private static final long MAX_GAP_MICROS = 3_600_000_000L;
  private static final int MAX_PERIODS = 100_000;

  private static final class Period {
    long from;
    long to;
    long rows;
    long offset;
  }

  private final NavigableMap<Long, Period> byStart = new TreeMap<>();

  void add(long from, long to, LogLine place) {
    Map.Entry<Long, Period> near = byStart.floorEntry(to + MAX_GAP_MICROS);
    if (near != null && near.getKey() <= from && from <= near.getValue().to + MAX_GAP_MICROS) {
      near.getValue().to = Math.max(near.getValue().to, to);
      near.getValue().rows++;
      return;
    }
    Period joined = new Period();
    joined.from = from;
    joined.to = to;
    joined.rows = 1;
    for (;
        near != null && from <= near.getValue().to + MAX_GAP_MICROS;
        near = byStart.floorEntry(to + MAX_GAP_MICROS)) {
      Period other = near.getValue();
      byStart.remove(other.from);
      joined.from = Math.min(joined.from, other.from);
      joined.to = Math.max(joined.to, other.to);
      joined.rows += other.rows;
    }
    byStart.put(joined.from, joined);
    if (byStart.size() > MAX_PERIODS) {
      throw place.error(
          "the times so far lie in over 100,000 different hours. Check the column, or give --time-format.");
    }
  }

  /** Joins the periods end to end, and returns their total length. */
  long join() {
    long length = 0;
    for (Period period : byStart.values()) {
      period.offset = length;
      length += period.to - period.from;
    }
    return length;
  }

  /** A time's offset in the joined periods. */
  long offsetOf(long time) {
    Period period = Objects.requireNonNull(byStart.floorEntry(time)).getValue();
    return period.offset + time - period.from;
  }

  /** The start of the period with the most rows. */
  Instant started() {
    return instant(byStart.values().stream().max(Comparator.comparingLong(s -> s.rows)).get());
  }

  List<String> notes() {
    if (byStart.size() < 2) {
      return List.of();
    }
    Period least = byStart.values().stream().min(Comparator.comparingLong(s -> s.rows)).get();
    return List.of(
        "The rows lie in %s stretches that are over an hour apart, and the time between them is left out. The smallest has %s, from %s."
            .formatted(
                Numbers.count(byStart.size()), Numbers.count(least.rows, "row"), instant(least)));
  }

  private static Instant instant(Period period) {
    return Instant.EPOCH.plus(period.from, ChronoUnit.MICROS).truncatedTo(ChronoUnit.SECONDS);
  }
}
