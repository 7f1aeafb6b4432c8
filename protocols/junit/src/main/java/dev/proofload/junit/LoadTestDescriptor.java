package dev.proofload.junit;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.text.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.hierarchical.ExclusiveResource;
import org.junit.platform.engine.support.hierarchical.Node;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/**
 * Stands for a {@link LoadTest} in JUnit's tree, and runs it inside the class that JUnit opened.
 */
final class LoadTestDescriptor extends AbstractTestDescriptor
    implements Node<JupiterEngineExecutionContext> {
  private static final int DEFAULT_USERS = 10;
  private static final Duration DEFAULT_DURATION = Duration.ofSeconds(10);

  private final TestDescriptor test;
  private final LoadTest annotation;

  LoadTestDescriptor(TestDescriptor test, LoadTest annotation) {
    super(test.getUniqueId(), test.getDisplayName(), test.getSource().orElse(null));
    this.test = test;
    this.annotation = annotation;
  }

  @Override
  public Type getType() {
    return Type.TEST;
  }

  @Override
  public Set<TestTag> getTags() {
    return test.getTags();
  }

  @Override
  public String getLegacyReportingName() {
    return test.getLegacyReportingName();
  }

  @Override
  public Set<ExclusiveResource> getExclusiveResources() {
    return TestDescriptors.asNode(test).getExclusiveResources();
  }

  @Override
  public ExecutionMode getExecutionMode() {
    return TestDescriptors.asNode(test).getExecutionMode();
  }

  @Override
  public SkipResult shouldBeSkipped(JupiterEngineExecutionContext outer) throws Exception {
    var node = TestDescriptors.asNode(test);
    JupiterEngineExecutionContext context = node.prepare(outer);
    try {
      return node.shouldBeSkipped(context);
    } finally {
      node.cleanUp(context);
    }
  }

  @Override
  public JupiterEngineExecutionContext execute(
      JupiterEngineExecutionContext context, DynamicTestExecutor unused) {
    TestCase only = new TestCase(test, context);
    Plan plan =
        JUnitTests.plan(only.name, () -> List.of(only), load()).require(annotation.require());
    String folder = only.name + "_" + Instant.now().toString().replace(':', '-');
    Result result =
        annotation.out().isEmpty() ? plan.run() : plan.run(Path.of(annotation.out(), folder));
    context
        .getExecutionListener()
        .reportingEntryPublished(this, ReportEntry.from(Map.of("proofload", result.reason())));
    if (result.total().count() == 0
        && result.counters().containsKey(JUnitScenario.ABORTED_COUNTER)) {
      throw new TestAbortedException("An assumption failed in every iteration.");
    }
    try {
      result.assertPassed();
    } catch (AssertionError verdict) {
      StringBuilder message = new StringBuilder(String.valueOf(verdict.getMessage()));
      for (Result.ErrorCount error : result.errors()) {
        message.append("\n  %s × %s: %s".formatted(error.count(), error.kind(), error.sample()));
      }
      throw new AssertionFailedError(message.toString());
    }
    return context;
  }

  private Load load() {
    Duration duration =
        !annotation.duration().isEmpty()
            ? Durations.parse(annotation.duration())
            : annotation.iterations() != 0 ? Load.FOREVER : DEFAULT_DURATION;
    Load load;
    if (annotation.rate() == 0) {
      load = Load.users(annotation.users() == 0 ? DEFAULT_USERS : annotation.users(), duration);
      load =
          annotation.iterations() == 0
              ? load
              : ((Load.Users) load).iterations(annotation.iterations());
    } else if (annotation.iterations() != 0) {
      throw new BadInput("@LoadTest: a rate has a duration, not iterations. Give one of the two.");
    } else {
      Load.Arrivals arrivals = Load.rate(annotation.rate(), duration);
      load = annotation.users() == 0 ? arrivals : arrivals.users(annotation.users());
    }
    return annotation.warmup().isEmpty() ? load : load.warmup(Durations.parse(annotation.warmup()));
  }
}
