import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.bodyString;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.ws;

import io.gatling.javaapi.core.Simulation;

/** Sends a WebSocket message, and checks its echo. */
public class Echo extends Simulation {
  private static final String MESSAGE = "a message of thirty-two letters.";

  {
    var echo = ws.checkTextMessage("echo").check(bodyString().is(MESSAGE));
    setUp(
            scenario("echo")
                .exec(ws("open").connect(Job.URL.replace("http:", "ws:") + "/"))
                .during(Job.SECONDS)
                .on(ws("send").sendText(MESSAGE).await(30).on(echo))
                .exec(ws("close").close())
                .injectOpen(atOnceUsers(Job.USERS)))
        .protocols(Job.protocol());
  }
}
