package dev.proofload.junit;

import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.spi.Instruments;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.jupiter.engine.support.JupiterThrowableCollectorFactory;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.hierarchical.Node;
import org.junit.platform.engine.support.hierarchical.ThrowableCollector;

/** One user, who takes each test through its lifecycle in the order that JUnit's executor would. */
final class TestScenario implements Scenario {
  /** Counts the tests whose assumptions failed. */
  static final String ABORTED = "aborted";

  /** A failure before a body. It has no cause, so that a timeout there stays out of latency. */
  private static final class SetUpFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    SetUpFailed(Throwable failure) {
      super(failure.toString());
      setStackTrace(failure.getStackTrace());
    }
  }

  private final List<Case> cases;

  TestScenario(List<Case> cases) {
    this.cases = cases;
  }

  static boolean aborted(ThrowableCollector outcome) {
    return outcome.toTestExecutionResult().getStatus() == TestExecutionResult.Status.ABORTED;
  }

  @Override
  public void run(User user) throws Exception {
    Instruments instruments = Instruments.of(user);
    Round round = new Round(instruments);
    instruments.suspend();
    try {
      for (Case test : cases) {
        if (!test.disabled) {
          round.run(test);
        }
      }
    } finally {
      instruments.resume();
    }
    if (round.aborted > 0) {
      user.count(ABORTED, round.aborted);
    }
    if (round.failure != null) {
      throw Nodes.<Exception>rethrow(round.failure);
    } else if (round.passed == 0) {
      instruments.discardIteration();
      if (cases.stream().allMatch(test -> test.disabled)) {
        throw Suite.nothingEnabled();
      }
    }
  }

  /** One iteration. As in JUnit, a test that fails does not stop the others. */
  private static final class Round {
    private final Instruments instruments;
    private int passed;
    private int aborted;
    private @Nullable Throwable failure;

    Round(Instruments instruments) {
      this.instruments = instruments;
    }

    void run(Case test) {
      Body body = new Body(instruments, test.name);
      if (Nodes.method(test.descriptor).isPresent()) {
        run(test.descriptor, test.context, body, test);
      } else {
        // A parameterized class, which is open already and makes its rounds anew.
        ThrowableCollector outcome = JupiterThrowableCollectorFactory.createThrowableCollector();
        outcome.execute(
            () -> Nodes.of(test.descriptor).execute(test.context, children(test.context, null)));
        record(body, outcome);
      }
    }

    /**
     * Runs a node and all below it.
     *
     * @param body that of the test method that it is or is in; null above methods
     * @param test its case, if it is the whole of one
     */
    private void run(
        TestDescriptor descriptor,
        JupiterEngineExecutionContext outer,
        @Nullable Body body,
        @Nullable Case test) {
      Body own = body != null ? body : new Body(instruments, Nodes.name(descriptor));
      boolean isMethod = test != null || (body == null && Nodes.method(descriptor).isPresent());
      var node = Nodes.of(descriptor);
      ThrowableCollector outcome = JupiterThrowableCollectorFactory.createThrowableCollector();
      outcome.execute(
          () -> {
            JupiterEngineExecutionContext context = node.prepare(outer);
            if (isMethod) {
              // Last, and so inside the test's own interceptors.
              context.getExtensionRegistry().registerExtension(own, this);
              LoadTestGuard.admit(context.getExtensionContext());
            }
            outcome.execute(
                () -> {
                  if (enabled(node, context, test)) {
                    execute(descriptor, context, isMethod ? own : body, outcome);
                  }
                });
            outcome.execute(() -> node.cleanUp(context));
            if (descriptor.isTest() && (test == null || !test.disabled)) {
              node.nodeFinished(context, descriptor, outcome.toTestExecutionResult());
            }
          });
      record(own, outcome);
    }

    private static boolean enabled(
        Node<JupiterEngineExecutionContext> node,
        JupiterEngineExecutionContext context,
        @Nullable Case test)
        throws Exception {
      boolean enabled =
          (test != null && test.enabled) || !node.shouldBeSkipped(context).isSkipped();
      if (test != null && !test.enabled) {
        test.disabled = !enabled;
        test.enabled = enabled;
      }
      return enabled;
    }

    private void execute(
        TestDescriptor descriptor,
        JupiterEngineExecutionContext context,
        @Nullable Body body,
        ThrowableCollector outcome)
        throws Exception {
      var node = Nodes.of(descriptor);
      outcome.execute(
          () -> {
            JupiterEngineExecutionContext begun = node.before(context);
            Node.DynamicTestExecutor children = children(begun, body);
            node.execute(begun, children);
            descriptor.getChildren().forEach(children::execute);
          });
      node.after(context);
    }

    private Node.DynamicTestExecutor children(
        JupiterEngineExecutionContext context, @Nullable Body body) {
      return new Node.DynamicTestExecutor() {
        @Override
        public void execute(TestDescriptor child) {
          run(child, context, body, null);
        }

        @Override
        public Future<?> execute(TestDescriptor child, EngineExecutionListener listener) {
          execute(child);
          return CompletableFuture.completedFuture(true);
        }

        @Override
        public void awaitFinished() {}
      };
    }

    private void record(Body body, ThrowableCollector outcome) {
      Body.Timed step = body.take();
      Throwable thrown = outcome.getThrowable();
      if (thrown == null) {
        if (step != null) {
          step.span().end(step.end());
          passed++;
        }
      } else if (aborted(outcome)) {
        if (step != null) {
          step.span().discard();
        }
        aborted++;
        instruments.trace("aborted: %s: %s".formatted(body.name, thrown.getMessage()));
      } else {
        failure = step == null ? new SetUpFailed(thrown) : thrown;
        Body.Timed failed = step == null ? body.empty() : step;
        failed.span().fail(failure, failed.end());
      }
    }
  }
}
