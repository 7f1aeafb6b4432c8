import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.http.Http;
import dev.proofload.http.WebSocket;

/** Sends a WebSocket message, and checks its echo. */
public class Echo implements Scenario {
  private static final String MESSAGE = "a message of thirty-two letters.";

  private WebSocket socket;

  @Override
  public void start(User user) {
    socket = Http.of(user, user.setting("base")).get("/").webSocket();
  }

  @Override
  public void run(User user) {
    if (!socket.ask("echo", MESSAGE).equals(MESSAGE)) {
      throw new Failure("wrong echo", "expected what was sent");
    }
  }
}
