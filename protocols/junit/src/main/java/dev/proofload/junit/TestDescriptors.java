package dev.proofload.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.engine.support.hierarchical.Node;

/** Reads Jupiter's tree of tests. */
final class TestDescriptors {
  private TestDescriptors() {}

  @SuppressWarnings("unchecked") // All of Jupiter's descriptors are such nodes.
  static Node<JupiterEngineExecutionContext> asNode(TestDescriptor descriptor) {
    return (Node<JupiterEngineExecutionContext>) descriptor;
  }

  static Optional<MethodSource> method(TestDescriptor descriptor) {
    return descriptor
        .getSource()
        .filter(MethodSource.class::isInstance)
        .map(MethodSource.class::cast);
  }

  /** The classes that it is in or stands for, the outermost first. */
  static List<Class<?>> classes(TestDescriptor descriptor) {
    List<Class<?>> classes =
        descriptor.getParent().map(TestDescriptors::classes).orElseGet(ArrayList::new);
    // Each round of a parameterized class repeats the class.
    if (descriptor.getSource().orElse(null) instanceof ClassSource source
        && !classes.contains(source.getJavaClass())) {
      classes.add(source.getJavaClass());
    }
    return classes;
  }

  /** As in {@code ShopTest.Cart.pay}. It holds no arguments, which may be many, or secret. */
  static String name(TestDescriptor descriptor) {
    List<String> parts = new ArrayList<>();
    classes(descriptor).forEach(type -> parts.add(type.getSimpleName()));
    method(descriptor).ifPresent(method -> parts.add(method.getMethodName()));
    return String.join(".", parts);
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <T extends Throwable> RuntimeException rethrow(Throwable failure) throws T {
    throw (T) failure;
  }
}
