package dev.proofload.engine.user;

import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.spi.DeclaredSteps;
import dev.proofload.spi.MixCoverage;
import dev.proofload.spi.SequentialScenario;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which branches of its mixes a single try has run. The whole scenario is repeated until all have,
 * so that each branch gets fresh rows and whatever the steps before the mix prepare for it.
 */
public final class BranchCoverage implements MixCoverage {
  private static final int MAX_PASSES = 1000;

  private static final class Branch {
    final Map<Object, List<Branch>> mixes = new HashMap<>();
    boolean tried;

    boolean pending() {
      return !tried || mixes.values().stream().flatMap(List::stream).anyMatch(Branch::pending);
    }
  }

  private final Branch root = new Branch();
  private Branch current = root;
  private int tried;

  private BranchCoverage() {
    root.tried = true;
  }

  @Override
  public void runNext(Object mix, int size, Runner runner) throws Exception {
    Branch outer;
    int next;
    synchronized (this) {
      outer = current;
      List<Branch> branches =
          outer.mixes.computeIfAbsent(
              mix, key -> Stream.generate(Branch::new).limit(size).toList());
      next = IntStream.range(0, size).filter(i -> branches.get(i).pending()).findFirst().orElse(0);
      current = branches.get(next);
      tried += current.tried ? 0 : 1;
      current.tried = true;
    }
    try {
      runner.run(next);
    } finally {
      synchronized (this) {
        current = outer;
      }
    }
  }

  /** The same part, with a scenario whose one iteration covers every branch. */
  public static Plan.Part coveringAll(Plan.Part part) {
    return new Plan.Part(part.name(), () -> coveringAll(part.scenario().get()), part.load());
  }

  private static Scenario coveringAll(Scenario scenario) {
    abstract class Wrapper extends SequentialScenario implements DeclaredSteps {
      Wrapper() {
        super(List.of(scenario));
      }
    }
    // Anonymous, so that a part with no name is not named after it.
    return new Wrapper() {
      @Override
      public List<String> stepNames() {
        return scenario instanceof DeclaredSteps steps ? steps.stepNames() : List.of();
      }

      @Override
      public void start(User user) throws Exception {
        ((UserContext) user).locateErrorsIn(scenario);
        super.start(user);
      }

      @Override
      public void run(User user) throws Exception {
        UserContext context = (UserContext) user;
        BranchCoverage coverage = new BranchCoverage();
        context.coverage = coverage;
        try {
          coverage.cover(scenario, context);
        } finally {
          context.coverage = null;
        }
      }
    };
  }

  /**
   * A failure does not keep the other branches from running. The first one is thrown at the end.
   */
  private void cover(Scenario scenario, UserContext user) throws Exception {
    Throwable first = null;
    for (int pass = 1; ; pass++) {
      int before = tried;
      try {
        scenario.run(user);
      } catch (Exception | AssertionError failure) {
        first = first == null ? failure : first;
      }
      if (!root.pending()) {
        break;
      } else if (tried == before || pass == MAX_PASSES) {
        user.protocol.trace("skipped: the other branches of a mix that was not reached again");
        break;
      }
      user.beginPass();
    }
    if (first instanceof Exception failure) {
      throw failure;
    } else if (first instanceof AssertionError failure) {
      throw failure;
    }
  }
}
