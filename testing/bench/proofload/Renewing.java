import dev.proofload.Scenario;
import dev.proofload.User;

/** Replaces 8 KB of state that lives until the next iteration: the worst age for a collector. */
public class Renewing implements Scenario {
  private byte[] state = new byte[1];

  @Override
  public void run(User user) {
    byte[] next = new byte[8192];
    next[0] = (byte) (state[0] + 1);
    state = next;
  }
}
