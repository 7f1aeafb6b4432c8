package dev.proofload.engine.executor;

import dev.proofload.spi.MetricsRecorder;
import dev.proofload.text.Text;
import dev.proofload.secrets.Redaction;
import dev.proofload.metrics.Window;
import dev.proofload.User;
import org.jspecify.annotations.Nullable;
import java.util.function.Consumer;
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
