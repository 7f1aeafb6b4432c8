package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.plan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Scenario;
import dev.proofload.User;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class NewVisitorTest {
  @Test
  void evenTheFirstIterationHasNeitherTheCookiesNorTheConnectionOfStart() throws Exception {
    try (ScriptedServer server =
        ScriptedServer.answering(r -> ScriptedServer.reply(200, "Set-Cookie: s=1", ""))) {
      Scenario visitor =
          new Scenario() {
            @Override
            public void start(User user) {
              run(user);
              run(user);
            }

            @Override
            public void run(User user) {
              Http.of(user, server.url()).get("/").send();
            }

            @Override
            public void stop(User user) {
              run(user);
            }
          };
      plan(1, 2, visitor)
          .using(DEFAULTS.newCookiesPerIteration(true).newConnectionPerIteration(true))
          .run()
          .assertPassed();

      assertThat(server.requests)
          .map(request -> request.contains("Cookie: s=1"))
          .containsExactly(false, true, false, false, true);
      assertThat(server.sockets).hasSize(3);
    }
  }

  @Test
  void anIterationSeesTheCookiesThatItSetsAndNoOlderOnes() throws Exception {
    List<String> held = new CopyOnWriteArrayList<>();
    try (ScriptedServer server =
        ScriptedServer.answering(r -> ScriptedServer.reply(200, "Set-Cookie: s=1", ""))) {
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
