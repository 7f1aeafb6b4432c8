package dev.proofload.junit;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Threads;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Unchanged JUnit tests as a scenario. An iteration runs each once, and each body is a step. */
public final class JUnitTests {
  private JUnitTests() {}

  /**
   * A plan whose set-up runs {@code @BeforeAll} and whose tear-down runs {@code @AfterAll}.
   *
   * @param selectors each a class, {@code class#method} or package of the context class loader
   */
  public static Plan plan(Load load, String... selectors) {
    if (selectors.length == 0) {
      throw new BadInput("There are no tests to run. Give a class, class#method or package.");
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    JUnitHost host =
        new JUnitHost(Stream.of(selectors).map(s -> TestSelector.of(s, loader)).toList(), loader);
    return plan(String.join(", ", selectors), host::open, load)
        .setup(
            user -> {
              host.open();
              return Map.of();
            })
        .teardown(user -> host.close());
  }

  static Plan plan(String title, Supplier<List<TestCase>> cases, Load load) {
    // Tests are written for platform threads: they block in drivers, and hold monitors.
    return Plan.of("JUnit", () -> new JUnitScenario(cases.get()), load)
        .threads(Threads.PLATFORM)
        .describedAs(title, "");
  }
}
