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
final class LoadedTest extends AbstractTestDescriptor
    implements Node<JupiterEngineExecutionContext> {
  private static final int USERS = 10;
  private static final Duration DURATION = Duration.ofSeconds(10);

  private final TestDescriptor test;
  private final LoadTest spec;

  LoadedTest(TestDescriptor test, LoadTest spec) {
    super(test.getUniqueId(), test.getDisplayName(), test.getSource().orElse(null));
    this.test = test;
    this.spec = spec;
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
    return Nodes.of(test).getExclusiveResources();
  }

  @Override
  public ExecutionMode getExecutionMode() {
    return Nodes.of(test).getExecutionMode();
  }

  @Override
  public SkipResult shouldBeSkipped(JupiterEngineExecutionContext outer) throws Exception {
    var node = Nodes.of(test);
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
    Case only = new Case(test, context);
    Plan plan = JUnitTests.plan(only.name, () -> List.of(only), load()).require(spec.require());
    String folder = only.name + "_" + Instant.now().toString().replace(':', '-');
    Result result = spec.out().isEmpty() ? plan.run() : plan.run(Path.of(spec.out(), folder));
    context
        .getExecutionListener()
        .reportingEntryPublished(this, ReportEntry.from(Map.of("proofload", result.reason())));
    if (result.total().count() == 0 && result.counters().containsKey(TestScenario.ABORTED)) {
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
        !spec.duration().isEmpty()
            ? Durations.parse(spec.duration())
            : spec.iterations() != 0 ? Load.FOREVER : DURATION;
    Load load;
    if (spec.rate() == 0) {
      load = Load.users(spec.users() == 0 ? USERS : spec.users(), duration);
      load = spec.iterations() == 0 ? load : ((Load.Users) load).iterations(spec.iterations());
    } else if (spec.iterations() != 0) {
      throw new BadInput("@LoadTest: a rate has a duration, not iterations. Give one of the two.");
    } else {
      Load.Arrivals arrivals = Load.rate(spec.rate(), duration);
      load = spec.users() == 0 ? arrivals : arrivals.users(spec.users());
    }
    return spec.warmup().isEmpty() ? load : load.warmup(Durations.parse(spec.warmup()));
  }
}
