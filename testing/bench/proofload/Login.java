import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;

/** Logs in, posts templated JSON, saves a value and uses it. */
public class Login implements Scenario {
  private Http http;

  @Override
  public void start(User user) {
    http = Http.of(user, user.setting("base"));
  }

  @Override
  public void run(User user) {
    http.post("/login").form("user", "ann").form("password", "secret").send();
    String order = "{\"item\":" + user.random().nextInt(1, 5001) + ",\"note\":\"gift\"}";
    String id = http.post("/orders").json(order).send().json("$.id");
    http.get("/orders/{id}", id).send();
  }
}
