package dev.proofload.junit;

import dev.proofload.BadInput;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.jupiter.engine.support.JupiterThrowableCollectorFactory;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.hierarchical.ThrowableCollector;

/** The selected classes, held open between their {@code @BeforeAll} and their {@code @AfterAll}. */
final class Suite {
  private record Open(TestDescriptor type, JupiterEngineExecutionContext context, boolean begun) {}

  private final List<Open> open = new ArrayList<>();
  private final List<Case> cases = new ArrayList<>();

  /** Opens the classes under a root. Call {@link #close} even if it throws. */
  List<Case> open(TestDescriptor root, JupiterEngineExecutionContext context) throws Exception {
    openChildren(root, context);
    if (cases.isEmpty()) {
      throw nothingEnabled();
    }
    return List.copyOf(cases);
  }

  static BadInput nothingEnabled() {
    return new BadInput(
        "Every selected test is disabled, or an assumption of its class fails. Select one that runs.");
  }

  void close() {
    ThrowableCollector failures = JupiterThrowableCollectorFactory.createThrowableCollector();
    while (!open.isEmpty()) {
      failures.execute(this::closeLast);
    }
    failures.assertEmpty();
  }

  private void openChildren(TestDescriptor parent, JupiterEngineExecutionContext context)
      throws Exception {
    for (TestDescriptor child : parent.getChildren()) {
      if (Nodes.method(child).isPresent()) {
        cases.add(new Case(child, context));
      } else {
        openClass(child, context);
      }
    }
  }

  private void openClass(TestDescriptor type, JupiterEngineExecutionContext outer)
      throws Exception {
    var node = Nodes.of(type);
    JupiterEngineExecutionContext context = node.prepare(outer);
    if (node.shouldBeSkipped(context).isSkipped()) {
      open.add(new Open(type, context, false));
      return;
    }
    open.add(new Open(type, context, true));
    ThrowableCollector failure = JupiterThrowableCollectorFactory.createThrowableCollector();
    failure.execute(() -> node.before(context));
    if (TestScenario.aborted(failure)) {
      closeLast();
      return;
    }
    failure.assertEmpty();
    if (type.mayRegisterTests()) {
      cases.add(new Case(type, context));
    } else {
      openChildren(type, context);
    }
  }

  private void closeLast() {
    Open last = open.removeLast();
    var node = Nodes.of(last.type());
    ThrowableCollector failures = JupiterThrowableCollectorFactory.createThrowableCollector();
    if (last.begun()) {
      failures.execute(() -> node.after(last.context()));
    }
    failures.execute(() -> node.cleanUp(last.context()));
    failures.assertEmpty();
  }
}
