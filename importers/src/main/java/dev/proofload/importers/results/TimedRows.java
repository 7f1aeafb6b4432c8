package dev.proofload.importers.results;

import dev.proofload.Interval;
import dev.proofload.figures.Window;
import dev.proofload.importers.results.Sorter.Timed;
import java.util.BitSet;
import java.util.function.Consumer;

/** Turns rows with timestamps, in any order, into intervals. A row counts where it ended. */
final class TimedRows implements Phase {
  private static final long SECOND = 1_000_000;

  /**
   * The rest of a longer silence is one interval, so that the history grows with the rows alone.
   */
  private static final int EMPTY_SECONDS = 5;

  final Catalog catalog = new Catalog();
  final Stretches stretches = new Stretches();
  private final Sorter sorter;
  private final Engines engines = new Engines();
  private int users;
  private boolean summed;

  TimedRows(int batch) {
    sorter = new Sorter(batch);
  }

  /** For {@link #add}, where the log names a row's thread and not how many were at work. */
  static int thread(int number) {
    return -1 - number;
  }

  /**
   * Takes a row.
   *
   * @param start in microseconds since 1970
   * @param atWork how many of the engine's users were, or the row's {@link #thread}, or 0
   */
  void add(Row row, long start, int atWork, Engines.Id engine, Place place) {
    if (!catalog.accepts(row)) {
      return;
    }
    long end = start + Math.max(0, row.nanos()) / 1000;
    stretches.add(start, end, place);
    users = Math.max(users, Math.abs(atWork));
    sorter.add(new Timed(end, row.nanos(), catalog.number(row), atWork, engines.add(engine, end)));
  }

  @Override
  public int users() {
    // Their sum at any one time shows only once the rows are in order.
    if (engines.isDistributed() && !summed) {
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
    return Math.max(1000, stretches.join());
  }

  @Override
  public void replay(Consumer<Interval> history) {
    Cutter cutter = new Cutter(history, length());
    sorter.forEach(cutter);
    cutter.flush(cutter.second + 1);
  }

  @Override
  public void close() {
    sorter.close();
  }

  private final class Cutter implements Consumer<Timed> {
    private final Consumer<Interval> history;
    private final long length;
    private final BitSet threads = new BitSet();
    private final Engines.Users atWork = engines.new Users();
    private Window window = new Window();
    private long second;

    Cutter(Consumer<Interval> history, long length) {
      this.history = history;
      this.length = length;
    }

    @Override
    public void accept(Timed row) {
      long own = Math.max(0, stretches.since(row.end()) - 1) / SECOND;
      for (int flushed = 0; second < own; flushed++) {
        flush(flushed > EMPTY_SECONDS ? own : second + 1);
      }
      catalog.count(row.number(), row.nanos(), window);
      if (row.users() < 0) {
        threads.set(thread(row.users()));
      } else {
        atWork.add(row);
      }
    }

    void flush(long until) {
      double seconds = (double) (Math.min(until * SECOND, length) - second * SECOND) / SECOND;
      history.accept(
          Phase.interval(
              (double) second,
              seconds,
              Math.max(atWork.endInterval(), threads.cardinality()),
              window));
      second = until;
      window = new Window();
      threads.clear();
    }
  }
}
