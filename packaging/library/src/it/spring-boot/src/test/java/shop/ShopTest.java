package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.http.Http;
import dev.proofload.junit.LoadTest;
import dev.proofload.plan.PlanFile;
import dev.proofload.probes.Probes;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = "server.address=127.0.0.1")
class ShopTest {
  private static final AtomicInteger REPEATED = new AtomicInteger();

  @Autowired Shop shop;

  @Value("http://127.0.0.1:${local.server.port}")
  String base;

  @Test
  void aJavaPlanHonoursTheApplicationsJacksonAnnotations() {
    Scenario scenario =
        user -> {
          Http http = Http.of(user, base);
          assertThat(http.get("/items/7").send().json(Shop.Item.class).id()).isEqualTo("7");
          assertThat(http.post("/echo").json(new Shop.Item("7", null, "3")).send().text())
              .isEqualTo("{\"item_id\":\"7\"}");
        };
    int before = shop.served.get();
    Plan plan = Plan.of(() -> scenario, Load.iterations(4, 25));
    plan.run().assertPassed();
    assertThat(shop.served.get() - before).isEqualTo(100);
    assertThatThrownBy(plan.require("errors > 50%").run()::assertPassed)
        .hasMessageContaining("errors > 50%");
  }

  @Test
  void aYamlPlanRunsWithAProbeAndKeepsItsFolder(@TempDir Path folder) {
    int before = shop.served.get();
    PlanFile.at(Path.of("src/test/resources/plan.yaml"))
        .settings(Map.of("base", base))
        .read()
        .probe(Probes.of("pid:" + ProcessHandle.current().pid()))
        .run(folder.resolve("run"))
        .assertPassed();
    assertThat(shop.served.get() - before).isEqualTo(40);
    assertThat(folder.resolve("run/intervals.jsonl")).content().contains("threads");
  }

  @LoadTest(users = 2, iterations = 5)
  void anyTestCanBeALoad() {
    REPEATED.incrementAndGet();
  }

  @AfterAll
  static void itWasRepeated() {
    assertThat(REPEATED).hasValue(10);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void bothNettysLoadTheirNativeCode() {
    assertThat(io.netty.util.Version.identify().get("netty-common").artifactVersion())
        .startsWith("4.1.");
    io.netty.channel.epoll.Epoll.ensureAvailability();
    dev.proofload.shaded.io.netty.channel.epoll.Epoll.ensureAvailability();
    dev.proofload.shaded.io.netty.handler.ssl.OpenSsl.ensureAvailability();
  }
}
