package dev.proofload.cli.launch;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Failure;
import dev.proofload.Load;
import dev.proofload.Plan;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "run http://a/, true, SerialGC, true",
    "sweep plan.yaml, true, SerialGC, true",
    "run plan.yaml, false, ZGC, false",
    "run http://a/ --rate=5, true, ZGC, false",
    "run --junit a.Test, true, ZGC, false",
    "capacity http://a/, true, ZGC, false",
    "capacity http://a/ --nodes=a:7400, true, SerialGC, false",
    "run http://a/ --nodes a:7400, true, SerialGC, false",
    "report run --rate, true, SerialGC, false",
    "--version, true, SerialGC, false"
  })
  void theFirstJvmFollowsTheFlags(String args, boolean unix, String collector, boolean guess) {
    List<String> words = Launch.javaCommand(List.of(args.split(" ")), "", unix);
    assertThat(words).contains("-XX:+Use" + collector).endsWith(Relaunch.MAIN_CLASS);
    assertThat(words.contains("-Dproofload.relaunch=true")).isEqualTo(guess);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void whatWasPipedInIsNotReadAgain() {
    assertThat(List.of("@-", "--data=@-", "@/dev/fd/63", "@/dev/null"))
        .allMatch(Relaunch::namesAPipe);
    assertThat(List.of("@pom.xml", "--out=.", "p99 < 1s", "")).noneMatch(Relaunch::namesAPipe);
  }

  /** Its rate is nowhere in the command's words. */
  public static final class Scheduled implements Supplier<Plan> {
    @Override
    public Plan get() {
      String collector = ManagementFactory.getGarbageCollectorMXBeans().getFirst().getName();
      System.out.println("asked in " + ProcessHandle.current().pid() + " on " + collector);
      return Plan.of(
          () ->
              user -> {
                throw new Failure("planted", "It fails.");
              },
          Load.rate(100, ofMillis(100)));
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aRelaunchKeepsTheProcessItsArgumentsAndItsStatusAndRunsTheUsersCodeOnce() throws Exception {
    Path out = folder.resolve("a 'b' *");
    List<String> args = List.of("run", "--class", Scheduled.class.getName(), "--out", "" + out);
    List<String> words = Launch.javaCommand(args, "", true);
    words.addAll(args);
    words.add(1, "-XX:TieredStopAtLevel=1");
    ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
    builder.environment().put("PROOFLOAD_JAVA_OPTS", "-Xmx100m -XX:TieredStopAtLevel=1");
    Process process = builder.start();
    List<String> lines = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as("%s", lines).isEqualTo(1);
    assertThat(lines.stream().filter(line -> line.startsWith("asked")))
        .singleElement()
        .asString()
        .startsWith("asked in " + process.pid() + " on ZGC");
    assertThat(out.resolve("summary.json")).exists();
  }
}
