package dev.proofload.junit;

import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.engine.TestDescriptor;

/** A test method, or a parameterized class, that is ready to run again and again on any thread. */
final class TestCase {
  final TestDescriptor descriptor;
  final String name;

  /** That of its class, which is past {@code @BeforeAll}. */
  final JupiterEngineExecutionContext context;

  // Its conditions are asked once, since they cost as much as the rest of its lifecycle.
  volatile boolean enabled;
  volatile boolean disabled;

  TestCase(TestDescriptor descriptor, JupiterEngineExecutionContext context) {
    this.descriptor = descriptor;
    this.name = TestDescriptors.name(descriptor);
    this.context = context;
  }
}
