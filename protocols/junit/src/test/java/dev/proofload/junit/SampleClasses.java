package dev.proofload.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests as users write them, with JUnit 5's API alone. The build does not run them itself. */
final class SampleClasses {
  static final Map<String, Integer> CALLS = new ConcurrentHashMap<>();

  private SampleClasses() {}

  static int call(String name) {
    return CALLS.merge(name, 1, Integer::sum);
  }

  abstract static class Counted {
    @BeforeAll
    static void beforeAll() {
      call("beforeAll");
    }

    @BeforeEach
    void beforeEach() {
      call("beforeEach");
    }

    @AfterEach
    void afterEach() {
      call("afterEach");
    }

    @AfterAll
    static void afterAll() {
      call("afterAll");
    }
  }

  static class SlowSetUp extends Counted {
    @BeforeEach
    @AfterEach
    void dawdle() throws InterruptedException {
      Thread.sleep(20);
    }

    @Test
    void quick() throws InterruptedException {
      Thread.sleep(1);
    }
  }

  static class Forgive implements TestExecutionExceptionHandler {
    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) {}
  }

  static class Everything extends Counted {
    int uses;

    @Test
    void resolved(TestInfo info, @TempDir Path folder) {
      assertEquals(1, ++uses);
      assertTrue(Files.isDirectory(folder) && info.getDisplayName().startsWith("resolved"));
      assertTrue(!Thread.currentThread().isVirtual());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void each(int number) {
      call("each " + number);
    }

    @TestFactory
    Stream<DynamicTest> made() {
      return Stream.of("a", "b").map(name -> DynamicTest.dynamicTest(name, () -> call("made")));
    }

    @Test
    @Disabled
    void off() {
      call("off");
    }

    @Test
    void assumes() {
      assumeTrue(false);
    }

    @Test
    @ExtendWith(Forgive.class)
    void forgiven() {
      throw new IllegalStateException();
    }

    @Nested
    class Inner {
      @Test
      void deep() {}
    }
  }

  static class Failing {
    @BeforeEach
    void before(TestInfo test) {
      assertTrue(!test.getDisplayName().startsWith("early"), "no database");
    }

    @AfterEach
    void after(TestInfo test) {
      assertTrue(!test.getDisplayName().startsWith("late"), "not verified");
    }

    @Test
    void early() {}

    @Test
    void late() {}

    @Test
    void wrong() {
      assertEquals(1, 2);
    }

    @Test
    void fine() {}

    @Test
    @Timeout(
        value = 200,
        unit = TimeUnit.MILLISECONDS,
        threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void hangs() throws InterruptedException {
      new CountDownLatch(1).await();
    }
  }

  static class Unready extends Counted {
    @BeforeAll
    static void connect() {
      assertEquals(200, 503, "no server");
    }

    @Test
    void never() {}
  }

  static class Unwanted extends Counted {
    @BeforeAll
    static void check() {
      assumeTrue(false);
    }

    @Test
    void never() {}
  }

  static class Annotated extends Counted {
    @LoadTest(users = 4, iterations = 25)
    void holds() {
      call("holds");
    }

    @LoadTest(users = 1, iterations = 2, require = "p50 < 1ms")
    void slow() throws InterruptedException {
      Thread.sleep(5);
    }

    @LoadTest
    @Disabled
    void off() {}

    @Test
    void ordinary() {
      call("ordinary");
    }
  }
}
