import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import java.time.Duration;
import java.util.Arrays;

/** Keeps blocks of random sizes, and checks each one's pattern before it replaces it. */
public class Memory implements Scenario {
  private final long[][] blocks = new long[32][0];

  @Override
  public void run(User user) {
    int place = user.random().nextInt(blocks.length);
    if (Arrays.stream(blocks[place]).anyMatch(word -> word != pattern(place))) {
      throw new Failure("corrupt", "block " + place + " changed");
    }
    blocks[place] = new long[user.random().nextInt(32 * 1024)];
    Arrays.fill(blocks[place], pattern(place));
    user.think(Duration.ofMillis(10));
  }

  private static long pattern(int place) {
    return Long.rotateLeft(0x5555_0000_ffff_aaaaL, place);
  }
}
