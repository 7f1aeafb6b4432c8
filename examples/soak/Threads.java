import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.soak.Soak;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Starts threads that fight over one lock, and checks that no update was lost. */
public class Threads implements Scenario {
  private static final int ROUNDS = 1000;

  private int total;

  @Override
  public void run(User user) throws InterruptedException {
    total = 0;
    long began = System.nanoTime();
    List<Thread> threads = new ArrayList<>();
    for (int i = user.random().nextInt(2, 9); i > 0; i--) {
      threads.add(Thread.ofPlatform().daemon().start(this::count));
    }
    for (Thread thread : threads) {
      thread.join();
    }
    if (total != ROUNDS * threads.size()) {
      throw new Failure("lost update", total + " from " + threads.size() + " threads");
    } else if (System.nanoTime() - began > 1_000_000_000) {
      Soak.warn(user); // Right, but starved.
    }
    user.think(Duration.ofMillis(10));
  }

  private void count() {
    for (int i = 0; i < ROUNDS; i++) {
      synchronized (this) {
        total++;
      }
    }
  }
}
