import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;
import dev.proofload.http.Request;
import java.util.List;
import java.util.stream.IntStream;

/** 64 requests at once, which HTTP/2 sends on the user's one connection. */
public class Streams implements Scenario {
  private Http http;
  private List<Request> streams;

  @Override
  public void start(User user) {
    http = Http.of(user, user.setting("base")).configure(options -> options.http2(true));
    streams = IntStream.range(0, 64).mapToObj(n -> http.get("/{n}", n)).toList();
  }

  @Override
  public void run(User user) {
    http.all(streams);
  }
}
