package dev.proofload.engine.user;

import dev.proofload.Plan;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.metrics.Event;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.Supervision;
import dev.proofload.text.Text;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A user as a supervising scenario, such as a soak's, sees it. */
record UserSupervision(UserContext user, RunningPhase phase, StepTracker tracker)
    implements Supervision {
  @Override
  public Task startTask(String name, UnaryOperator<Plan> view, Runnable work) {
    long mark = user.resources.mark();
    Runnable forgetSecrets = user.secrets.checkpoint();
    user.plan = view.apply(phase.plan);
    Runnable restore =
        () -> {
          user.plan = phase.plan;
          forgetSecrets.run();
          user.resources.closeAsync(user.resources.takeSince(mark));
        };
    Runnable whole =
        () -> {
          work.run();
          if (user.parker.isOwner()) {
            user.resources.close(user.resources.takeSince(mark));
          }
        };
    return new SupervisedTask(phase.machine, user.parker, tracker, whole, restore).start(name);
  }

  @Override
  public void beginPass(long number) {
    user.parker.throwIfStopped();
    user.beginIteration(number);
  }

  @Override
  public void beginStop() {
    user.beginStop();
  }

  @Override
  public long loadStart() {
    return phase.times.machineTime(0);
  }

  @Override
  public long loadEnd() {
    return phase.times.machineTime(phase.times.loadEnd());
  }

  @Override
  public long cutAt() {
    return phase.times.machineTime(phase.times.cutAt());
  }

  @Override
  public long pausedNanos() {
    return phase.pauses.total(user.now());
  }

  @Override
  public long stepAge() {
    return tracker.stepAge(user.now());
  }

  @Override
  public Map<String, Double> gauges() {
    return phase.gauges;
  }

  @Override
  public void addEvent(Event event) {
    phase.events.add(event);
  }

  @Override
  public String masked(String text) {
    return Redaction.ofSecrets(text, user)
        .lines()
        .map(Text::plain)
        .collect(Collectors.joining("\n"));
  }
}
