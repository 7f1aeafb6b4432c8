import static io.gatling.javaapi.core.CoreDsl.pause;
import static io.gatling.javaapi.core.CoreDsl.rampUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.status;

import io.gatling.javaapi.core.Simulation;

/** Users who arrive across 5 s, stay connected, and think for 1 s after each reply. */
public class Thinking extends Simulation {
  {
    setUp(
            scenario("thinking")
                .forever()
                .on(http("get").get("/").check(status().is(200)), pause(1))
                .injectOpen(rampUsers(Job.USERS).during(5)))
        .maxDuration(Job.SECONDS)
        .protocols(Job.protocol());
  }
}
