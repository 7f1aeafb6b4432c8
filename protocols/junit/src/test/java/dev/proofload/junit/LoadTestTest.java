package dev.proofload.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class LoadTestTest {
  /** Runs the annotated sample as a build would, and then a plan, and says what happened. */
  public static class Build implements Supplier<String> {
    static TestExecutionSummary launch(boolean filters) {
      SampleClasses.CALLS.clear();
      var listener = new SummaryGeneratingListener();
      LauncherFactory.create(
              LauncherConfig.builder().enablePostDiscoveryFilterAutoRegistration(filters).build())
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(SampleClasses.Annotated.class))
                  .build(),
              listener);
      return listener.getSummary();
    }

    @Override
    public String get() {
      TestExecutionSummary tests = launch(true);
      return "%s passed, %s skipped, %s; %s; %s steps"
          .formatted(
              tests.getTestsSucceededCount(),
              tests.getTestsSkippedCount(),
              tests.getFailures().stream().map(f -> f.getException().getMessage()).toList(),
              new TreeMap<>(SampleClasses.CALLS),
              JUnitTests.plan(Load.iterations(2, 1), SampleClasses.Everything.class.getName())
                  .run()
                  .total()
                  .count());
    }
  }

  private static void check(String outcome) {
    assertThat(outcome)
        .startsWith("2 passed, 1 skipped, [")
        .contains("'p50 < 1ms' broke")
        .endsWith(
            "{afterAll=1, afterEach=103, beforeAll=1, beforeEach=103, holds=100, ordinary=1}; 16 steps");
  }

  @Test
  void theVerdictIsTheTestsAndTheClassOpensOnce() {
    check(new Build().get());
  }

  @Test
  void soItIsOnJUnit5() throws Exception {
    List<URL> path = new ArrayList<>();
    for (File jar : new File("target/junit5").listFiles()) {
      path.add(jar.toURI().toURL());
    }
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()
          && !Path.of(entry).getFileName().toString().matches("(junit-|jqwik).*")) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    try (var five =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThat(five.loadClass(Test.class.getName()).getPackage().getImplementationVersion())
          .startsWith("5.");
      var build =
          (Supplier<?>) five.loadClass(Build.class.getName()).getConstructor().newInstance();
      var outcome = new FutureTask<>(() -> (String) build.get());
      Thread thread = new Thread(outcome);
      thread.setContextClassLoader(five);
      thread.start();
      check(outcome.get());
    }
  }

  @Test
  void aLoadTestNeverPassesWithoutItsLoad() {
    assertThat(Build.launch(false).getFailures())
        .hasSize(2)
        .allMatch(failure -> failure.getException().getMessage().contains("cannot put this test"));
  }
}
