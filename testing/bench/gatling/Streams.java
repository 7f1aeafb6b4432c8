import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.http.HttpDsl.http;

import io.gatling.javaapi.core.Simulation;
import java.util.stream.IntStream;

/** 64 HTTP/2 streams at once. Gatling sends requests together only as another one's resources. */
public class Streams extends Simulation {
  {
    var streams = IntStream.range(0, 64).mapToObj(n -> http("stream").get("/" + n)).toList();
    setUp(Job.flatOut(exec(http("page").get("/").resources(streams))))
        .protocols(Job.protocol().enableHttp2());
  }
}
