import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.status;

import io.gatling.javaapi.core.Simulation;

/** Checks each reply's status. */
public class Status extends Simulation {
  {
    setUp(Job.flatOut(exec(http("get").get("/").check(status().is(200)))))
        .protocols(Job.protocol());
  }
}
