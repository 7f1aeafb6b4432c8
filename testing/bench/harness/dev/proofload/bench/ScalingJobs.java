package dev.proofload.bench;

import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

/** Commands whose cost must grow no faster than their input. */
final class ScalingJobs {
  /** Makes an input of a size in a folder, and gives the arguments that work on it. */
  interface Input {
    List<String> make(Path folder, int size) throws IOException;
  }

  /** {@code work} has a place for the size, and {@code status} is the right exit status. */
  record Job(String name, String work, int baseSize, int status, Input input) {
    Job(String name, String work, int baseSize, Input input) {
      this(name, work, baseSize, 0, input);
    }
  }

  // spotless:off
  static final List<Job> ALL =
      List.of(
          new Job(
              "report-long",
              "`report`, %s hours of 50 steps at 2/s",
              6,
              report(hours -> new SyntheticRun(3600 * hours, 50, 2, 0, 0))),
          new Job(
              "report-busy",
              "`report`, %s minutes of 10 steps at 1,000/s",
              10,
              report(minutes -> new SyntheticRun(60 * minutes, 10, 1000, 0, 0))),
          new Job(
              "report-steps",
              "`report`, 10 minutes of %s steps at 5/s",
              250,
              report(steps -> new SyntheticRun(600, steps, 5, 0, 0))),
          new Job(
              "soak-long",
              "`report` of a soak, %s hours of 20 modules and 30 rising gauges",
              15,
              1,
              report(hours -> new SyntheticRun(3600 * hours, 20, 5, 0, 30))),
          new Job(
              "soak-wide",
              "`report` of a soak, 3 hours of %s modules and as many rising gauges",
              20,
              1,
              report(modules -> new SyntheticRun(3 * 3600, modules, 5, 0, modules))),
          new Job(
              "compare-runs",
              "`compare`, %s runs a side, of 5 minutes and 20 steps at 50/s",
              3,
              (folder, runs) -> compare(folder, runs, new SyntheticRun(300, 20, 50, 0, 0))),
          new Job(
              "compare-methods",
              "`compare`, 3 runs a side, of a minute and %s methods at 10/s",
              500,
              (folder, methods) -> compare(folder, 3, new SyntheticRun(60, 5, 10, methods, 0))),
          new Job(
              "trend",
              "`trend`, %s runs of 5 minutes and 20 steps at 20/s",
              20,
              ScalingJobs::trend),
          new Job("fit", "`fit`, %s rows", 10_000, ScalingJobs::fit),
          new Job(
              "table-states",
              "A state table, 100 entities through %s states",
              2000,
              ScalingJobs::table),
          new Job(
              "junit-tests", "`run --junit`, 100 iterations of %s tests", 200, ScalingJobs::junit));

  // spotless:on

  private ScalingJobs() {}

  private static Input report(IntFunction<SyntheticRun> run) {
    return (folder, size) ->
        List.of("report", run.apply(size).write(folder.resolve("run"), 0).toString());
  }

  private static List<String> compare(Path folder, int runs, SyntheticRun run) {
    for (int number = 0; number < 2 * runs; number++) {
      run.write(folder.resolve(number % 2 + "/run" + number), number % 2);
    }
    return List.of("compare", folder + "/0", folder + "/1");
  }

  private static List<String> trend(Path folder, int runs) {
    for (int number = 0; number < runs; number++) {
      new SyntheticRun(300, 20, 20, 0, 0).write(folder.resolve("run" + number), number / 2);
    }
    return List.of("trend", folder.toString());
  }

  private static List<String> fit(Path folder, int rows) throws IOException {
    var random = new SplittableRandom(1);
    List<String> lines = new ArrayList<>(List.of("users,throughput"));
    for (int row = 1; row <= rows; row++) {
      double users = 200.0 * row / rows;
      double rate = 90 * users / (1 + 0.03 * (users - 1) + 1e-4 * users * (users - 1));
      lines.add(users + "," + rate * random.nextDouble(0.97, 1.03));
    }
    return List.of("fit", Files.write(folder.resolve("table.csv"), lines).toString());
  }

  private static List<String> table(Path folder, int states) {
    String flow = ProofloadTool.scenario("LongFlow.java");
    return List.of("run", flow, "--iterations=10", "--set=rows=8", "--set=steps=" + states / 4);
  }

  /** A class of empty tests, each with its set-up and tear-down. */
  static Path emptyTests(Path folder, int tests) throws IOException {
    var source = new StringBuilder("import org.junit.jupiter.api.*; class EmptyTest {");
    source.append("@BeforeEach void before() {} @AfterEach void after() {}");
    for (int test = 0; test < tests; test++) {
      source.append("@Test void test").append(test).append("() {}");
    }
    Files.writeString(folder.resolve("EmptyTest.java"), source + "}");
    String path = System.getProperty("java.class.path");
    Programs.run(
        folder,
        List.of(PinnedProcess.jdkProgram("javac"), "-proc:none", "-cp", path, "EmptyTest.java"));
    return folder;
  }

  private static List<String> junit(Path folder, int tests) throws IOException {
    String path = "--classpath=" + emptyTests(folder, tests);
    return List.of("run", "--junit=EmptyTest", path, "--users=4", "--iterations=25");
  }
}
