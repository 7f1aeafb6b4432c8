package dev.proofload.engine;

import dev.proofload.Plan;
import dev.proofload.figures.Event;
import dev.proofload.spi.Supervision;
import dev.proofload.text.Redaction;
import dev.proofload.text.Text;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A user as a scenario that watches over others sees it. */
record Supervisor(Handle user, Phase phase, Stopwatch stopwatch) implements Supervision {
  @Override
  public Deputy delegate(String name, UnaryOperator<Plan> view, Runnable work) {
    long mark = user.resources.mark();
    Runnable forgetSecrets = user.secrets.checkpoint();
    user.plan = view.apply(phase.plan);
    Runnable restore =
        () -> {
          user.plan = phase.plan;
          forgetSecrets.run();
          user.closeElsewhere(user.resources.takeSince(mark));
        };
    Runnable whole =
        () -> {
          work.run();
          if (user.parking.isOwner()) {
            user.close(user.resources.takeSince(mark));
          }
        };
    return new Delegation(phase.machine, user.parking, stopwatch, whole, restore).start(name);
  }

  @Override
  public void beginPass(long number) {
    user.parking.check();
    user.beginIteration(number);
  }

  @Override
  public void beginStop() {
    user.beginStop();
  }

  @Override
  public long began() {
    return phase.term.machineTime(0);
  }

  @Override
  public long loadEnd() {
    return phase.term.machineTime(phase.term.loadEnd());
  }

  @Override
  public long cutAt() {
    return phase.term.machineTime(phase.term.cutAt());
  }

  @Override
  public long paused() {
    return phase.pauses.total(user.now());
  }

  @Override
  public long stepAge() {
    return stopwatch.stepAge(user.now());
  }

  @Override
  public Map<String, Double> gauges() {
    return phase.gauges;
  }

  @Override
  public void tell(Event event) {
    phase.tell(event);
  }

  @Override
  public String masked(String text) {
    return Redaction.ofSecrets(text, user)
        .lines()
        .map(Text::plain)
        .collect(Collectors.joining("\n"));
  }
}
