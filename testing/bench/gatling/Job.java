import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.http;

import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.http.HttpProtocolBuilder;

/** What the harness asks of every simulation. */
final class Job {
  static final String URL = System.getProperty("url");
  static final int USERS = Integer.getInteger("users");
  static final int SECONDS = Integer.getInteger("seconds");

  private Job() {}

  static HttpProtocolBuilder protocol() {
    return http.baseUrl(URL).disableWarmUp();
  }

  static PopulationBuilder flatOut(ChainBuilder iteration) {
    return scenario("flat out").during(SECONDS).on(iteration).injectOpen(atOnceUsers(USERS));
  }
}
