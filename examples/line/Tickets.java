import com.example.line.Line;
import dev.proofload.Scenario;
import dev.proofload.User;

public class Tickets implements Scenario {
  @Override
  public void run(User user) {
    Line line = Line.of(user, user.setting("server"));
    String ticket = line.send("NEXT", "NEXT");
    line.send("ECHO", "ECHO " + ticket);
  }
}
