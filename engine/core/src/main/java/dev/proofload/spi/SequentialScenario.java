package dev.proofload.spi;

import dev.proofload.Scenario;
import dev.proofload.User;
import java.util.List;

/** Scenarios that start and run in order, and stop in reverse. */
public class SequentialScenario implements Scenario {
  private final Scenario[] parts;

  public SequentialScenario(List<Scenario> parts) {
    this.parts = parts.toArray(Scenario[]::new);
  }

  @Override
  public void start(User user) throws Exception {
    int started = 0;
    try {
      for (; started < parts.length; started++) {
        parts[started].start(user);
      }
    } catch (Throwable failure) {
      // The engine stops only a scenario whose start returned.
      try {
        stop(user, started);
      } catch (Exception also) {
        failure.addSuppressed(also);
      }
      throw failure;
    }
  }

  @Override
  public void run(User user) throws Exception {
    for (Scenario part : parts) {
      part.run(user);
    }
  }

  @Override
  public void stop(User user) throws Exception {
    stop(user, parts.length);
  }

  private void stop(User user, int count) throws Exception {
    Exception failure = null;
    for (int i = count - 1; i >= 0; i--) {
      try {
        parts[i].stop(user);
      } catch (Exception e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
