package dev.proofload.engine.user;

import dev.proofload.User;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.metrics.Window;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.MetricsRecorder;
import dev.proofload.text.Text;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A user as a feature that records its own metrics sees it. */
record UserMetrics(UserContext user, StepTracker tracker) implements MetricsRecorder {
  @Override
  public <T extends @Nullable Object, E extends Exception> T call(
      String name, Observer observer, User.Call<T, E> call) throws E {
    return user.steps.call(name, observer, call);
  }

  @Override
  public void record(long at, Consumer<Window> change) {
    tracker.updateWindow(at, change);
  }

  @Override
  public String sanitize(String text) {
    return Text.plain(Redaction.ofSecrets(text, user));
  }
}
