package dev.proofload.junit;

import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.spi.ProtocolContext;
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
final class JUnitScenario implements Scenario {
  /** Counts the tests whose assumptions failed. */
  static final String ABORTED_COUNTER = "aborted";

  /** A failure before a body. It has no cause, so that a timeout there stays out of latency. */
  private static final class SetUpFailed extends RuntimeException {
    private static final long serialVersionUID = 1;

    SetUpFailed(Throwable failure) {
      super(failure.toString());
      setStackTrace(failure.getStackTrace());
    }
  }

  private final List<TestCase> cases;

  JUnitScenario(List<TestCase> cases) {
    this.cases = cases;
  }

  static boolean aborted(ThrowableCollector outcome) {
    return outcome.toTestExecutionResult().getStatus() == TestExecutionResult.Status.ABORTED;
  }

  @Override
  public void run(User user) throws Exception {
    ProtocolContext context = ProtocolContext.of(user);
    Iteration iteration = new Iteration(context);
    context.suspend();
    try {
      for (TestCase test : cases) {
        if (!test.disabled) {
          iteration.run(test);
        }
      }
    } finally {
      context.resume();
    }
    if (iteration.aborted > 0) {
      user.count(ABORTED_COUNTER, iteration.aborted);
    }
    if (iteration.failure != null) {
      throw TestDescriptors.<Exception>rethrow(iteration.failure);
    } else if (iteration.passed == 0) {
      context.discardIteration();
      if (cases.stream().allMatch(test -> test.disabled)) {
        throw OpenTestClasses.allDisabledError();
      }
    }
  }

  /** One iteration. As in JUnit, a test that fails does not stop the others. */
  private static final class Iteration {
    private final ProtocolContext context;
    private int passed;
    private int aborted;
    private @Nullable Throwable failure;

    Iteration(ProtocolContext context) {
      this.context = context;
    }

    void run(TestCase test) {
      TestBodyTimer timer = new TestBodyTimer(context, test.name);
      if (TestDescriptors.method(test.descriptor).isPresent()) {
        run(test.descriptor, test.context, timer, test);
      } else {
        // A parameterized class, which is open already and makes its rounds anew.
        ThrowableCollector outcome = JupiterThrowableCollectorFactory.createThrowableCollector();
        outcome.execute(
            () ->
                TestDescriptors.asNode(test.descriptor)
                    .execute(test.context, children(test.context, null)));
        record(timer, outcome);
      }
    }

    /**
     * Runs a node and all below it.
     *
     * @param timer that of the test method that it is or is in; null above methods
     * @param test its case, if it is the whole of one
     */
    private void run(
        TestDescriptor descriptor,
        JupiterEngineExecutionContext outer,
        @Nullable TestBodyTimer timer,
        @Nullable TestCase test) {
      TestBodyTimer own =
          timer != null ? timer : new TestBodyTimer(context, TestDescriptors.name(descriptor));
      boolean isMethod =
          test != null || (timer == null && TestDescriptors.method(descriptor).isPresent());
      var node = TestDescriptors.asNode(descriptor);
      ThrowableCollector outcome = JupiterThrowableCollectorFactory.createThrowableCollector();
      outcome.execute(
          () -> {
            JupiterEngineExecutionContext context = node.prepare(outer);
            if (isMethod) {
              // Last, and so inside the test's own interceptors.
              context.getExtensionRegistry().registerExtension(own, this);
              LoadTestGuard.markUnderLoad(context.getExtensionContext());
            }
            outcome.execute(
                () -> {
                  if (enabled(node, context, test)) {
                    execute(descriptor, context, isMethod ? own : timer, outcome);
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
        @Nullable TestCase test)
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
        @Nullable TestBodyTimer timer,
        ThrowableCollector outcome)
        throws Exception {
      var node = TestDescriptors.asNode(descriptor);
      outcome.execute(
          () -> {
            JupiterEngineExecutionContext begun = node.before(context);
            Node.DynamicTestExecutor children = children(begun, timer);
            node.execute(begun, children);
            descriptor.getChildren().forEach(children::execute);
          });
      node.after(context);
    }

    private Node.DynamicTestExecutor children(
        JupiterEngineExecutionContext context, @Nullable TestBodyTimer timer) {
      return new Node.DynamicTestExecutor() {
        @Override
        public void execute(TestDescriptor child) {
          run(child, context, timer, null);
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

    private void record(TestBodyTimer timer, ThrowableCollector outcome) {
      TestBodyTimer.TimedStep step = timer.take();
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
        context.trace("aborted: %s: %s".formatted(timer.name, thrown.getMessage()));
      } else {
        failure = step == null ? new SetUpFailed(thrown) : thrown;
        TestBodyTimer.TimedStep failed = step == null ? timer.emptyStep() : step;
        failed.span().fail(failure, failed.end());
      }
    }
  }
}
