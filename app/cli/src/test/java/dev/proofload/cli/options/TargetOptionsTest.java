package dev.proofload.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Probe;
import dev.proofload.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TargetOptionsTest {
  @TempDir Path folder;

  private Threads threadsOf(String name, String text) throws IOException {
    TargetOptions target = new TargetOptions();
    target.target = Files.writeString(folder.resolve(name), text).toString();
    return target.plan().threads();
  }

  @Test
  void jdbcRunsOffTheEventLoops() throws IOException {
    String java =
        "import dev.proofload.*; class A implements Scenario { public void run(User u) {%s} }";
    assertThat(threadsOf("A.java", java.formatted(""))).isEqualTo(Threads.LOOP);
    assertThat(threadsOf("A.java", java.formatted("dev.proofload.jdbc.Jdbc.of(u);")))
        .isEqualTo(Threads.VIRTUAL);
    assertThat(threadsOf("A.java", java.formatted("java.sql.DriverManager.getDrivers();")))
        .isEqualTo(Threads.VIRTUAL);
    assertThat(threadsOf("a.yaml", "jdbc: {url: 'jdbc:postgresql:shop'}\nsteps: [{sql: select 1}]"))
        .isEqualTo(Threads.VIRTUAL);
  }

  @Test
  void aPluginProvidesTheProbeOfItsScheme() {
    TargetOptions target = new TargetOptions();
    target.target = "http://127.0.0.1/";
    target.inputs.probes.add("JDBC:postgresql://127.0.0.1/shop?password=hunter2");
    assertThat(target.plan().probes())
        .extracting(Probe::name)
        .containsExactly("jdbc:postgresql://127.0.0.1/shop");
  }
}
