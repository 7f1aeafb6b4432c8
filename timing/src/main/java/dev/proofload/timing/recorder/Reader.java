package dev.proofload.timing.recorder;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** One client's own copy of the calls that it has not fetched yet. Its recorder guards it. */
public final class Reader {
  /**
   * The calls of a method that began in one window.
   *
   * @param window how many of the reader's edges had passed by then
   */
  public record Row(int window, Name name, Tally calls) {}

  private record Key(int window, int id) {}

  private final long opened;
  private long[] edges = {};
  private Map<Key, Tally> unread = new HashMap<>();

  Reader(long opened) {
    this.opened = opened;
  }

  void divide(long[] times) {
    edges = LongStream.of(times).sorted().toArray();
  }

  /** The times at which it begins to count, or counts towards something else. */
  LongStream edges() {
    return LongStream.concat(LongStream.of(opened), LongStream.of(edges));
  }

  void add(Stretch stretch) {
    if (stretch.from >= opened) {
      int window = Stretch.edgesUpTo(edges, stretch.from);
      stretch.forEach(
          (tally, id) -> unread.computeIfAbsent(new Key(window, id), k -> new Tally()).add(tally));
    }
  }

  List<Row> take(Catalog catalog) {
    Map<Key, Tally> taken = unread;
    unread = new HashMap<>();
    return taken.entrySet().stream()
        .map(e -> new Row(e.getKey().window(), catalog.name(e.getKey().id()), e.getValue()))
        .toList();
  }
}
