import dev.proofload.Scenario;
import dev.proofload.User;

/** Does nothing, so that all that is measured is the engine. */
public class Empty implements Scenario {
  @Override
  public void run(User user) {}
}
