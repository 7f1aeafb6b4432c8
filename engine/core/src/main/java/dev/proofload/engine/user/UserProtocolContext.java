package dev.proofload.engine.user;

import dev.proofload.Feed;
import dev.proofload.Plan;
import dev.proofload.Secrets;
import dev.proofload.User;
import dev.proofload.engine.phase.RunningPhase;
import dev.proofload.engine.recording.StepTracker;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.spi.Loop;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.StepSpan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** A user as its protocols see it. */
final class UserProtocolContext implements ProtocolContext {
  private final UserContext user;
  private final RunningPhase phase;
  private final Shard shard;
  private final StepTracker tracker;
  private final UserParker parker;
  private final StepRunner steps;

  UserProtocolContext(UserContext user, RunningPhase phase, Shard shard, StepTracker tracker) {
    this.user = user;
    this.phase = phase;
    this.shard = shard;
    this.tracker = tracker;
    parker = user.parker;
    steps = user.steps;
  }

  @Override
  public long now() {
    return phase.machine.now();
  }

  @Override
  public long iterationsBegun() {
    return user.iterationsBegun();
  }

  @Override
  public StepSpan begin(String step) {
    return steps.span(step);
  }

  @Override
  public StepSpan beginAsync(String step, Secrets sent) {
    Map<String, String> settings = user.settings();
    List<Feed.Row> held = user.rows.snapshot();
    return steps.asyncSpan(
        step,
        nameAndValue -> {
          settings.forEach(nameAndValue);
          held.forEach(row -> row.values().forEach(nameAndValue));
          phase.shared.forEachText(nameAndValue);
          sent.forEach(nameAndValue);
        });
  }

  @Override
  public <T extends AutoCloseable, E extends Exception> T sharedResource(
      Object key, User.Call<T, E> open) throws E {
    return user.resources.shared(key, open);
  }

  @Override
  public boolean await(BooleanSupplier done, long deadline) {
    return parker.await(done, deadline);
  }

  @Override
  public <T, E extends Exception> T untimed(User.Call<T, E> code) throws E {
    return untimed(Long.MIN_VALUE, code);
  }

  /** Runs code outside the metrics. On a thread that the scenario started, timing goes on. */
  <T, E extends Exception> T untimed(long thinkingUntil, User.Call<T, E> code) throws E {
    if (!parker.isOwner()) {
      return code.call();
    }
    tracker.suspend(now(), thinkingUntil);
    try {
      return code.call();
    } finally {
      if (parker.isOwner()) { // A supervised task may have been abandoned meanwhile.
        tracker.resume(now());
      }
    }
  }

  @Override
  public void suspend() {
    tracker.suspend(now(), Long.MIN_VALUE);
  }

  @Override
  public void resume() {
    tracker.resume(now());
  }

  @Override
  public void discardIteration() {
    tracker.discardIteration();
  }

  @Override
  public boolean dropShared(String key, Predicate<Object> stale) {
    return phase.shared.slot(key).drop(stale);
  }

  @Override
  public Loop loop() {
    return shard.loop();
  }

  @Override
  public <T extends Plan.Option> Optional<T> option(Class<T> type) {
    return user.plan.option(type);
  }

  @Override
  public void addSecrets(Secrets source) {
    user.secrets.add(source);
  }

  @Override
  public void reportGeneratorFault(String sentence) {
    phase.events.fault(sentence);
  }

  @Override
  public boolean tracing() {
    return phase.tracer != null;
  }

  @Override
  public void trace(String lines) {
    phase.trace(lines, user);
  }
}
