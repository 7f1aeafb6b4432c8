import dev.proofload.Scenario;
import dev.proofload.StateTable;
import dev.proofload.User;
import java.time.Duration;

/** Entities that think for 4 s before each of their five moves, with no server. */
public class Thinkers implements Scenario {
  record Ticket(int step) {}

  private static final StateTable<Ticket> TABLE =
      StateTable.of(Ticket::step)
          .when("5")
          .end("closed")
          .when("*")
          .then("work", Thinkers::work)
          .build();

  @Override
  public void run(User user) throws Exception {
    TABLE.drive(user, new Ticket(0));
  }

  private static Ticket work(User user, Ticket ticket) {
    user.think(Duration.ofSeconds(4));
    return new Ticket(ticket.step() + 1);
  }
}
