package dev.proofload.timing.recorder;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** One client's own copy of the calls that it has not fetched yet. Its recorder guards it. */
public final class CallSubscription {
  /**
   * The calls of a method that began in one window.
   *
   * @param window how many of the reader's edges had passed by then
   */
  public record WindowStats(int window, TimedMethodName name, CallStats calls) {}

  private record Key(int window, int id) {}

  private final long openedAt;
  private long[] boundaries = {};
  private Map<Key, CallStats> unread = new HashMap<>();

  CallSubscription(long openedAt) {
    this.openedAt = openedAt;
  }

  void setBoundaries(long[] times) {
    boundaries = LongStream.of(times).sorted().toArray();
  }

  /** The times at which it begins to count, or counts towards something else. */
  LongStream boundaries() {
    return LongStream.concat(LongStream.of(openedAt), LongStream.of(boundaries));
  }

  void add(CallWindow callWindow) {
    if (callWindow.from >= openedAt) {
      int window = CallWindow.boundariesUpTo(boundaries, callWindow.from);
      callWindow.forEach(
          (stats, id) ->
              unread.computeIfAbsent(new Key(window, id), k -> new CallStats()).add(stats));
    }
  }

  List<WindowStats> take(MethodRegistry registry) {
    Map<Key, CallStats> taken = unread;
    unread = new HashMap<>();
    return taken.entrySet().stream()
        .map(
            e -> new WindowStats(e.getKey().window(), registry.name(e.getKey().id()), e.getValue()))
        .toList();
  }
}
