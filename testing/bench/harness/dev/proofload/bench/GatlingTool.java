package dev.proofload.bench;

import dev.proofload.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Gatling, with a simulation in testing/bench/gatling and the JVM options of its own Maven plugin.
 */
record GatlingTool(String simulation) implements LoadTool {
  private static final Path SOURCES = Path.of("testing/bench/gatling").toAbsolutePath();
  private static final Path JARS = PeerTools.HOME.resolve("gatling/lib");
  private static final Path CLASSES = PeerTools.HOME.resolve("gatling/classes");

  /** Its running totals end with the count of failures. */
  private static final Pattern FAILURES = Pattern.compile("(?m)^> Global .*\\| *([\\d,]+) *$");

  @Override
  public String name() {
    return "gatling";
  }

  @Override
  public boolean prepare() {
    if (!Files.isDirectory(JARS)) {
      PeerTools.fetch(
          name(),
          "./dev",
          "mvn",
          "--file=" + SOURCES,
          "dependency:copy-dependencies",
          "-DoutputDirectory=" + JARS);
    }
    if (!Files.isDirectory(JARS)) {
      return false;
    }
    Programs.run(
        SOURCES,
        List.of(
            PinnedProcess.jdkProgram("javac"),
            "-proc:none",
            "--class-path=" + JARS + "/*",
            "-d",
            CLASSES.toString(),
            "Job.java",
            simulation + ".java"));
    return true;
  }

  @Override
  public int warmup(BenchSettings settings) {
    return 3 * settings.warmup;
  }

  @Override
  public int headStart() {
    return 4;
  }

  @Override
  public boolean startsOnce() {
    return true;
  }

  @Override
  public List<String> command(Job job) {
    return List.of(
        PinnedProcess.jdkProgram("java"),
        "-Xmx1G",
        "-XX:MaxInlineLevel=20",
        "-XX:MaxTrivialSize=12",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-Dgatling.http.warmUpUrl=",
        "-Dgatling.data.enableAnalytics=false",
        "-Durl=" + job.url(),
        "-Dusers=" + job.users(),
        "-Dseconds=" + job.seconds(),
        "-cp",
        CLASSES + ":" + SOURCES + ":" + JARS + "/*",
        "io.gatling.app.Gatling",
        "--simulation=" + simulation,
        "--results-folder=results",
        "--no-reports");
  }

  @Override
  public boolean ranWithoutErrors(PinnedProcess process, String output) {
    List<String> counts = FAILURES.matcher(output).results().map(found -> found.group(1)).toList();
    return !counts.isEmpty() && counts.getLast().equals("0") && !output.contains("---- Errors");
  }
}
