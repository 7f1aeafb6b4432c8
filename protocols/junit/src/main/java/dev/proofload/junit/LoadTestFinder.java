package dev.proofload.junit;

import java.util.List;
import java.util.Optional;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.launcher.PostDiscoveryFilter;

/**
 * Replaces each {@link LoadTest} with a load test. JUnit's launcher finds this as a service. An
 * extension could not do it, since it cannot repeat a test's lifecycle inside an open class.
 */
public final class LoadTestFinder implements PostDiscoveryFilter {
  /** For the service loader. */
  public LoadTestFinder() {}

  @Override
  public FilterResult apply(TestDescriptor parent) {
    if (parent.getUniqueId().getEngineId().equals(Optional.of("junit-jupiter"))
        && !isParameterized(parent)
        && parent.getChildren().stream().anyMatch(child -> findAnnotation(child).isPresent())) {
      // All are added again, to keep their order. The other filters see the children after this.
      for (TestDescriptor child : List.copyOf(parent.getChildren())) {
        parent.removeChild(child);
        child.setParent(parent);
        parent.addChild(
            findAnnotation(child)
                .<TestDescriptor>map(load -> new LoadTestDescriptor(child, load))
                .orElse(child));
      }
    }
    return FilterResult.included("");
  }

  /** A parameterized class copies its children, which only Jupiter's own allow. */
  private static boolean isParameterized(TestDescriptor type) {
    return type.mayRegisterTests()
        || type.getParent().filter(LoadTestFinder::isParameterized).isPresent();
  }

  private static Optional<LoadTest> findAnnotation(TestDescriptor test) {
    return TestDescriptors.method(test)
        .flatMap(
            method -> AnnotationSupport.findAnnotation(method.getJavaMethod(), LoadTest.class));
  }
}
