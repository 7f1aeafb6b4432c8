package dev.proofload.plan.step;

import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.plan.Values;
import dev.proofload.spi.InTurn;
import dev.proofload.spi.Instruments;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A compiled piece of a plan. It gives each user a scenario, so it fits wherever one does. */
@FunctionalInterface
public interface Step extends Supplier<Scenario> {
  /** A step that keeps nothing outside the user's values, and so is one object for all users. */
  static Step of(Consumer<Values> action) {
    Scenario shared = user -> action.accept(Values.of(user));
    return () -> shared;
  }

  /** Makes what a step sends. If a value is missing or unfit, that step fails unsent. */
  static <T> T filling(Values values, String name, Supplier<T> fill) {
    try {
      return fill.get();
    } catch (Failure failure) {
      Instruments instruments = Instruments.of(values.user());
      instruments.begin(name).fail(failure, instruments.now());
      throw failure;
    }
  }

  /** Steps that run one after another. */
  static Step inTurn(List<Step> steps) {
    if (steps.size() == 1) {
      return steps.getFirst();
    }
    List<String> names = steps.stream().flatMap(step -> step.names().stream()).toList();
    return new Named(() -> new Sequence(steps, names), names);
  }

  /** The steps and groups that one run of it can record. */
  default List<String> names() {
    return List.of();
  }

  /** The same, known to record these steps before its others. */
  default Step recording(List<String> first) {
    return new Named(this, Stream.concat(first.stream(), names().stream()).toList());
  }

  /** A step with the names that it can record. */
  record Named(Step step, List<String> names) implements Step {
    @Override
    public Scenario get() {
      return step.get();
    }
  }

  /** Code around a scenario's {@code run}. */
  @FunctionalInterface
  interface Around {
    void run(User user, Scenario inner) throws Exception;
  }

  /** The same, with each run inside other code. */
  default Step within(Around around) {
    Step wrapped =
        () -> {
          Scenario inner = get();
          return new InTurn(List.of(inner)) {
            @Override
            public void run(User user) throws Exception {
              around.run(user, inner);
            }
          };
        };
    return wrapped.recording(names());
  }

  /** The same, also timed as a whole. */
  default Step grouped(String name) {
    return within((user, inner) -> user.step(name, () -> inner.run(user))).recording(List.of(name));
  }

  /** The same, with something done as each user starts. */
  default Step startingWith(Scenario first) {
    Scenario starter =
        new InTurn(List.of()) {
          @Override
          public void start(User user) throws Exception {
            first.run(user);
          }
        };
    return inTurn(List.of(() -> starter, this));
  }

  /** The same, with something done as each user stops. */
  default Step stoppingWith(Scenario last) {
    Scenario stopper =
        new InTurn(List.of()) {
          @Override
          public void stop(User user) throws Exception {
            last.run(user);
          }
        };
    return inTurn(List.of(() -> stopper, this));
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
