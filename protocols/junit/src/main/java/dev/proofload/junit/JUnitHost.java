package dev.proofload.junit;

import dev.proofload.BadInput;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.engine.support.hierarchical.Node;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Launches JUnit once for a whole run, on a thread of its own. A node above the selected classes
 * opens them, and holds JUnit there while the users run their tests.
 */
final class JUnitHost {
  private static final Logger LAUNCHER_LOG =
      Logger.getLogger("org.junit.platform.launcher.core.CompositeEngineExecutionListener");

  static {
    // The launcher is not told of each invocation, since it would keep them all. It would then
    // log a stack trace for each entry that one of them gives to its TestReporter.
    LAUNCHER_LOG.setFilter(line -> !String.valueOf(line.getMessage()).contains("reportingEntry"));
  }

  private final List<TestSelector> selectors;
  private final ClassLoader loader;
  private @Nullable LauncherRun launch;

  JUnitHost(List<TestSelector> selectors, ClassLoader loader) {
    this.selectors = selectors;
    this.loader = loader;
  }

  /** The tests, once each class is past its {@code @BeforeAll}. */
  synchronized List<TestCase> open() {
    LauncherRun current = launch;
    if (current == null || current.ended.isDone()) {
      current = new LauncherRun();
      launch = current;
      Thread thread = Thread.ofPlatform().daemon().name("proofload-junit").unstarted(current);
      thread.setContextClassLoader(loader);
      thread.start();
    }
    return await(current.opened, current);
  }

  synchronized void close() {
    if (launch != null) {
      launch.release.complete(true);
      await(launch.ended, launch);
    }
  }

  private static <T> T await(CompletableFuture<T> future, LauncherRun launch) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw TestDescriptors.<RuntimeException>rethrow(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      launch.release.complete(true);
      Thread.currentThread().interrupt();
      throw new CompletionException(e);
    }
  }

  private final class LauncherRun implements Runnable, PostDiscoveryFilter, TestExecutionListener {
    final CompletableFuture<List<TestCase>> opened = new CompletableFuture<>();
    final CompletableFuture<Boolean> release = new CompletableFuture<>();
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private @Nullable Throwable failure;

    @Override
    public void run() {
      try {
        // Other engines and listeners on the user's class path may be built for another JUnit.
        LauncherFactory.create(
                LauncherConfig.builder()
                    .enableTestEngineAutoRegistration(false)
                    .enableTestExecutionListenerAutoRegistration(false)
                    .enablePostDiscoveryFilterAutoRegistration(false)
                    .enableLauncherDiscoveryListenerAutoRegistration(false)
                    .enableLauncherSessionListenerAutoRegistration(false)
                    .addTestEngines(new JupiterTestEngine())
                    .build())
            .execute(
                LauncherDiscoveryRequestBuilder.request()
                    .selectors(selectors.stream().map(TestSelector::discovery).toList())
                    .filters(this)
                    .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                    .build(),
                this);
      } catch (JUnitException e) {
        failure = discoveryError(e);
      } catch (RuntimeException | Error e) {
        failure = e;
      }
      if (failure == null) {
        ended.complete(true);
      } else {
        ended.completeExceptionally(failure);
      }
      opened.completeExceptionally(
          Objects.requireNonNullElseGet(failure, OpenTestClasses::allDisabledError));
    }

    @Override
    public FilterResult apply(TestDescriptor descriptor) {
      if (descriptor.isRoot()) {
        select(descriptor);
        PausingContainer holder =
            new PausingContainer(descriptor.getUniqueId().append("proofload", "load"));
        for (TestDescriptor type : List.copyOf(descriptor.getChildren())) {
          descriptor.removeChild(type);
          holder.addChild(type);
        }
        descriptor.addChild(holder);
      }
      return FilterResult.included("");
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (failure == null) {
        failure = result.getThrowable().orElse(null);
      }
    }

    /**
     * The parent node of the test classes. It removes them from JUnit's tree before JUnit can run
     * them.
     */
    private final class PausingContainer extends AbstractTestDescriptor
        implements Node<JupiterEngineExecutionContext> {
      PausingContainer(UniqueId id) {
        super(id, "load");
      }

      @Override
      public Type getType() {
        return Type.CONTAINER;
      }

      @Override
      public SkipResult shouldBeSkipped(JupiterEngineExecutionContext context) throws Exception {
        OpenTestClasses suite = new OpenTestClasses();
        try {
          opened.complete(suite.open(this, context));
          release.join();
        } finally {
          suite.close();
        }
        return SkipResult.skip("They have run under load.");
      }
    }
  }

  /** Leaves only the selected methods, and refuses a selector that has none. */
  private void select(TestDescriptor root) {
    List<TestDescriptor> tests = new ArrayList<>(root.getDescendants());
    tests.removeIf(test -> TestDescriptors.method(test).isEmpty());
    for (TestSelector selector : selectors) {
      if (tests.stream().noneMatch(coveredBy(selector))) {
        throw selector.noMatchError(
            tests.stream()
                .filter(test -> TestDescriptors.classes(test).getLast().equals(selector.type()))
                .flatMap(test -> TestDescriptors.method(test).stream())
                .map(MethodSource::getMethodName)
                .sorted()
                .toList());
      }
    }
    tests.removeIf(test -> selectors.stream().anyMatch(one -> coveredBy(one).test(test)));
    tests.forEach(TestDescriptor::removeFromHierarchy);
  }

  private static Predicate<TestDescriptor> coveredBy(TestSelector selector) {
    return test ->
        selector.covers(TestDescriptors.classes(test), TestDescriptors.method(test).orElseThrow());
  }

  private static BadInput discoveryError(JUnitException error) {
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new BadInput(
        "JUnit cannot read the tests: %s. Put all that they need on --classpath."
            .formatted(Text.shorten(Text.plain(cause.toString()), 500)),
        error);
  }
}
