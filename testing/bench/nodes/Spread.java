import dev.proofload.Scenario;
import dev.proofload.User;

/** One step that needs no server, and takes from 10 to 20 µs. */
public class Spread implements Scenario {
  public void run(User user) {
    long until = System.nanoTime() + user.random().nextLong(10_000, 20_000);
    while (System.nanoTime() < until) {
      Thread.onSpinWait();
    }
  }
}
