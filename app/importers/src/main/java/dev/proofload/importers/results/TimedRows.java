package dev.proofload.importers.results;

import dev.proofload.importers.results.RowSorter.PackedRow;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Window;
import java.util.BitSet;
import java.util.function.Consumer;

/**
 * Turns rows with timestamps, in any order, into intervals. A row counts in the interval in which
 * it ended.
 */
final class TimedRows implements LogPhase {
  private static final long SECOND = 1_000_000;

  /**
   * The rest of a longer gap becomes one interval, so that the history's size depends only on the
   * number of rows.
   */
  private static final int MAX_EMPTY_SECONDS = 5;

  final RowAggregator aggregator = new RowAggregator();
  final ActivePeriods periods = new ActivePeriods();
  private final RowSorter sorter;
  private final LogGenerators generators = new LogGenerators();
  private int users;
  private boolean summed;

  TimedRows(int batch) {
    sorter = new RowSorter(batch);
  }

  /**
   * Encodes a thread's number for {@link #add}, for logs that name a row's thread but not how many
   * were active.
   */
  static int thread(int number) {
    return -1 - number;
  }

  /**
   * Adds a row.
   *
   * @param start in microseconds since 1970
   * @param activeUsers the engine's number of active users, or the row's {@link #thread}, or 0
   */
  void add(LogRow row, long start, int activeUsers, LogGenerators.Id engine, LogLine place) {
    if (!aggregator.accepts(row)) {
      return;
    }
    long end = start + Math.max(0, row.nanos()) / 1000;
    periods.add(start, end, place);
    users = Math.max(users, Math.abs(activeUsers));
    sorter.add(
        new PackedRow(
            end, row.nanos(), aggregator.typeId(row), activeUsers, generators.add(engine, end)));
  }

  @Override
  public int users() {
    // The engines' total at any one time is known only once the rows are sorted.
    if (generators.isDistributed() && !summed) {
      summed = true;
      replay(interval -> users = Math.max(users, interval.users()));
    }
    return users;
  }

  @Override
  public double seconds() {
    return (double) length() / SECOND;
  }

  /** A run of no length would count as not complete. */
  private long length() {
    return Math.max(1000, periods.join());
  }

  @Override
  public void replay(Consumer<Interval> history) {
    IntervalSplitter splitter = new IntervalSplitter(history, length());
    sorter.forEach(splitter);
    splitter.flush(splitter.second + 1);
  }

  @Override
  public void close() {
    sorter.close();
  }

  private final class IntervalSplitter implements Consumer<PackedRow> {
    private final Consumer<Interval> history;
    private final long length;
    private final BitSet threads = new BitSet();
    private final LogGenerators.UserCounter activeUsers = generators.new UserCounter();
    private Window window = new Window();
    private long second;

    IntervalSplitter(Consumer<Interval> history, long length) {
      this.history = history;
      this.length = length;
    }

    @Override
    public void accept(PackedRow row) {
      long own = Math.max(0, periods.offsetOf(row.end()) - 1) / SECOND;
      for (int flushed = 0; second < own; flushed++) {
        flush(flushed > MAX_EMPTY_SECONDS ? own : second + 1);
      }
      aggregator.count(row.typeId(), row.nanos(), window);
      if (row.users() < 0) {
        threads.set(thread(row.users()));
      } else {
        activeUsers.add(row);
      }
    }

    void flush(long until) {
      double seconds = (double) (Math.min(until * SECOND, length) - second * SECOND) / SECOND;
      history.accept(
          LogPhase.interval(
              (double) second,
              seconds,
              Math.max(activeUsers.endInterval(), threads.cardinality()),
              window));
      second = until;
      window = new Window();
      threads.clear();
    }
  }
}
