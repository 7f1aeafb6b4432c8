package dev.proofload;

import dev.proofload.spi.MixCoverage;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.spi.SequentialScenario;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * A scenario that runs one of its branches in each iteration, chosen by weight and timed as a step
 * named after the branch. As with any scenario, each user has its own:
 *
 * <pre>{@code
 * Plan.of(() -> Mix.of("browse", 95, new Browse()).and("buy", 5, new Checkout()), load)
 * }</pre>
 */
public final class Mix implements Scenario {
  private record Branch(String name, double weight, Scenario scenario) {}

  private final List<Branch> branches;
  private final List<Branch> activeBranches;
  private final SequentialScenario all;
  private final double total;
  private volatile boolean started;

  private Mix(List<Branch> branches) {
    this.branches = branches;
    this.activeBranches = branches.stream().filter(branch -> branch.weight() > 0).toList();
    this.all = new SequentialScenario(activeBranches.stream().map(Branch::scenario).toList());
    this.total = activeBranches.stream().mapToDouble(Branch::weight).sum();
  }

  /** Weights are relative. A branch with a weight of 0 is neither started nor run. */
  public static Mix of(String name, double weight, Scenario scenario) {
    return new Mix(List.of()).and(name, weight, scenario);
  }

  /** This mix with one more branch. */
  public Mix and(String name, double weight, Scenario scenario) {
    if (!Double.isFinite(weight) || weight < 0) {
      throw new BadInput(
          "The branch '%s' has a weight of %s. Give it 0 or more."
              .formatted(Text.plain(name), weight));
    }
    if (branches.stream().anyMatch(branch -> branch.name().equals(name))) {
      throw new BadInput(
          "The mix has two branches named '%s'. Rename one.".formatted(Text.plain(name)));
    }
    return new Mix(
        Stream.concat(branches.stream(), Stream.of(new Branch(name, weight, scenario))).toList());
  }

  @Override
  public void start(User user) throws Exception {
    if (activeBranches.isEmpty()) {
      throw new BadInput("Every branch of the mix has a weight of 0. Give one of them more.");
    }
    started = true;
    all.start(user);
  }

  @Override
  public void run(User user) throws Exception {
    if (user instanceof ProtocolContext.Provider engine && engine.protocolContext().tracing()) {
      tryBranches(user);
    } else {
      run(branchAt(user.random().nextDouble() * total), user);
    }
  }

  /** A single try runs every branch, whatever the weights. */
  private void tryBranches(User user) throws Exception {
    Optional<MixCoverage> coverage = MixCoverage.of(user);
    if (coverage.isPresent()) {
      // A mix that was never started may be made anew in each iteration.
      Object key = started ? this : activeBranches.stream().map(Branch::name).toList();
      coverage
          .get()
          .runNext(key, activeBranches.size(), index -> run(activeBranches.get(index), user));
    } else {
      for (Branch branch : activeBranches) { // A set-up, start, stop or tear-down is not repeated.
        run(branch, user);
      }
    }
  }

  private static void run(Branch branch, User user) throws Exception {
    user.step(branch.name(), () -> branch.scenario().run(user));
  }

  @Override
  public void stop(User user) throws Exception {
    all.stop(user);
  }

  /** The scenario of a branch drawn by weight, for a caller that runs it in its own way. */
  public Scenario draw(RandomGenerator random) {
    return branchAt(random.nextDouble() * total).scenario();
  }

  private Branch branchAt(double point) {
    double reached = 0;
    for (Branch branch : activeBranches) {
      reached += branch.weight();
      if (point < reached) {
        return branch;
      }
    }
    return activeBranches.getLast();
  }
}
