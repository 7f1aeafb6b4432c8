import static io.gatling.javaapi.core.CoreDsl.StringBody;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.jsonPath;
import static io.gatling.javaapi.http.HttpDsl.http;

import io.gatling.javaapi.core.Simulation;

/** Logs in, posts templated JSON, saves a value and uses it. */
public class Login extends Simulation {
  {
    var journey =
        exec(
            http("log in").post("/login").formParam("user", "ann").formParam("password", "secret"),
            http("order")
                .post("/orders")
                .body(StringBody("{\"item\":#{randomInt(1,5001)},\"note\":\"gift\"}"))
                .asJson()
                .check(jsonPath("$.id").saveAs("id")),
            http("read").get("/orders/#{id}"));
    setUp(Job.flatOut(journey)).protocols(Job.protocol());
  }
}
