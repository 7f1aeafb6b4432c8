package dev.proofload.junit;

import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.engine.TestDescriptor;

/** A test method, or a parameterized class, that is ready to run again and again on any thread. */
final class TestCase {
  final TestDescriptor descriptor;
  final String name;

  /** The context of its class, after {@code @BeforeAll}. */
  final JupiterEngineExecutionContext context;

  // Conditions are evaluated once, since they cost as much as the rest of the test's lifecycle.
  volatile boolean enabled;
  volatile boolean disabled;

  TestCase(TestDescriptor descriptor, JupiterEngineExecutionContext context) {
    this.descriptor = descriptor;
    this.name = TestDescriptors.name(descriptor);
    this.context = context;
  }
}
