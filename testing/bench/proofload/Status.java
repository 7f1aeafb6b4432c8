import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;

/** Builds each request, and reads each reply's status. */
public class Status implements Scenario {
  private Http http;

  @Override
  public void start(User user) {
    http = Http.of(user, user.setting("base"));
  }

  @Override
  public void run(User user) {
    if (http.get("/").send().status() != 200) {
      throw new Failure("wrong status", "expected 200");
    }
  }
}
