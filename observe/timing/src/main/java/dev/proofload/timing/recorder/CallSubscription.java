package dev.proofload.timing.recorder;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * One client's copy of the calls that it has not fetched yet. Guarded by its recorder's monitor.
 */
public final class CallSubscription {
  /**
   * The calls of a method that began in one window.
   *
   * @param window the number of the subscription's boundaries at or before the calls' start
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

  /** Its start time, and the times at which its window changes. */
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
