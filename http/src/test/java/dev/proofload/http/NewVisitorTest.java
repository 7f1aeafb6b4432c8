package dev.proofload.http;

import static dev.proofload.http.Runs.DEFAULTS;
import static dev.proofload.http.Runs.plan;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class NewVisitorTest {
  @Test
  void anIterationSeesTheCookiesThatItSetsAndNoOlderOnes() throws Exception {
    List<String> held = new CopyOnWriteArrayList<>();
    try (Scripted server = Scripted.answering(r -> Scripted.reply(200, "Set-Cookie: s=1", ""))) {
      plan(
              1,
              3,
              user -> {
                Http http = Http.of(user, server.url());
                http.cookie("s").ifPresent(held::add);
                http.cookie("own", "x").get("/").send();
              })
          .using(DEFAULTS.newCookiesPerIteration(true))
          .run()
          .assertPassed();

      assertThat(held).isEmpty();
      assertThat(server.requests).hasSize(3).allMatch(it -> it.contains("Cookie: own=x\r\n"));
    }
  }
}
