package dev.proofload.spi;

import dev.proofload.User;
import dev.proofload.metrics.Outcomes.Status;
import dev.proofload.metrics.Window;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a feature keep metrics of its own in the engine's windows. Callbacks run under a lock. */
public interface MetricsRecorder {
  /** Called with a step's outcome and the window that it belongs to. */
  @FunctionalInterface
  interface Observer {
    void ended(Window window, Status status, long latency);
  }

  /** The engine's users are of this type. */
  interface Provider {
    MetricsRecorder metricsRecorder();
  }

  static MetricsRecorder of(User user) {
    return ((Provider) user).metricsRecorder();
  }

  /** As {@link User#call}. The observer is also called for a step that the end of the run cuts. */
  <T extends @Nullable Object, E extends Exception> T call(
      String name, Observer observer, User.Call<T, E> call) throws E;

  /**
   * Changes the window that holds a time on {@link ProtocolContext#now}, unless outside the
   * metrics.
   */
  void record(long at, Consumer<Window> change);

  /** Makes text safe to store: one line, with this user's secrets masked. */
  String sanitize(String text);
}
