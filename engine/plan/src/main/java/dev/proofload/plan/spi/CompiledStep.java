package dev.proofload.plan.spi;

import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.plan.Values;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.SequentialScenario;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A compiled piece of a plan. It gives each user a scenario, so it fits wherever one does. */
@FunctionalInterface
public interface CompiledStep extends Supplier<Scenario> {
  /** A step that keeps nothing outside the user's values, and so is one object for all users. */
  static CompiledStep of(Consumer<Values> action) {
    Scenario shared = user -> action.accept(Values.of(user));
    return () -> shared;
  }

  /** Builds what a step sends. If a value is missing or invalid, the step fails without sending. */
  static <T> T buildOrFail(Values values, String name, Supplier<T> fill) {
    try {
      return fill.get();
    } catch (Failure failure) {
      ProtocolContext context = ProtocolContext.of(values.user());
      context.begin(name).fail(failure, context.now());
      throw failure;
    }
  }

  /** Steps that run one after another. */
  static CompiledStep sequence(List<CompiledStep> steps) {
    if (steps.size() == 1) {
      return steps.getFirst();
    }
    List<String> names = steps.stream().flatMap(step -> step.stepNames().stream()).toList();
    return new WithStepNames(() -> new StepSequence(steps, names), names);
  }

  /** The steps and groups that one run of it can record. */
  default List<String> stepNames() {
    return List.of();
  }

  /** The same, known to record these steps before its others. */
  default CompiledStep withStepNames(List<String> first) {
    return new WithStepNames(this, Stream.concat(first.stream(), stepNames().stream()).toList());
  }

  /** A step with the names that it can record. */
  record WithStepNames(CompiledStep step, List<String> stepNames) implements CompiledStep {
    @Override
    public Scenario get() {
      return step.get();
    }
  }

  /** Code around a scenario's {@code run}. */
  @FunctionalInterface
  interface Wrapper {
    void run(User user, Scenario inner) throws Exception;
  }

  /** The same, with each run inside other code. */
  default CompiledStep wrappedIn(Wrapper wrapper) {
    CompiledStep wrapped =
        () -> {
          Scenario inner = get();
          return new SequentialScenario(List.of(inner)) {
            @Override
            public void run(User user) throws Exception {
              wrapper.run(user, inner);
            }
          };
        };
    return wrapped.withStepNames(stepNames());
  }

  /** The same, also timed as a whole. */
  default CompiledStep grouped(String name) {
    return wrappedIn((user, inner) -> user.step(name, () -> inner.run(user)))
        .withStepNames(List.of(name));
  }

  /** The same, with something done as each user starts. */
  default CompiledStep onUserStart(Scenario first) {
    Scenario starter =
        new SequentialScenario(List.of()) {
          @Override
          public void start(User user) throws Exception {
            first.run(user);
          }
        };
    return sequence(List.of(() -> starter, this));
  }

  /** The same, with something done as each user stops. */
  default CompiledStep onUserStop(Scenario last) {
    Scenario stopper =
        new SequentialScenario(List.of()) {
          @Override
          public void stop(User user) throws Exception {
            last.run(user);
          }
        };
    return sequence(List.of(() -> stopper, this));
  }

  /** Starts, runs and stops it. */
  default void runOnce(User user) throws Exception {
    Scenario scenario = get();
    scenario.start(user);
    try {
      scenario.run(user);
    } finally {
      scenario.stop(user);
    }
  }
}
