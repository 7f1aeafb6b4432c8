package dev.proofload.demo.dialer;

import dev.proofload.demo.dialer.Board.Line;
import dev.proofload.demo.dialer.Exchange.Answer;
import dev.proofload.timing.Timing;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Dials ahead of the operators, and puts those who answer through, one at a time. */
public final class Switchboard implements AutoCloseable {
  /** The calls that customers answered, and those of them that no operator took in time. */
  public record Tally(long calls, long missed) {}

  private final Board board;
  private final Router router;
  private final ScheduledExecutorService clock = Executors.newScheduledThreadPool(2);
  private final Queue<Answer> holding = new ConcurrentLinkedQueue<>();
  private final Exchange exchange = new Exchange(clock, holding::add);
  private final AtomicLong numbers = new AtomicLong(5_550_000);
  private final AtomicReference<Tally> tally = new AtomicReference<>(new Tally(0, 0));

  public Switchboard(Board board, Customers customers) {
    this.board = board;
    router = Timing.wrap(Router.class, number -> new Line(number, customers.findByNumber(number)));
  }

  public void start() {
    var unusedDialing = clock.scheduleWithFixedDelay(this::dial, 0, 20, TimeUnit.MILLISECONDS);
    var unusedRouting = clock.scheduleWithFixedDelay(this::route, 0, 5, TimeUnit.MILLISECONDS);
  }

  /** What has happened since someone last asked, so that each call is reported once. */
  public Tally takeTally() {
    return tally.getAndSet(new Tally(0, 0));
  }

  @Override
  public void close() {
    clock.shutdownNow();
  }

  private void dial() {
    double wanted = (board.expectedFree() - holding.size()) / Exchange.ANSWERING;
    for (int i = exchange.ringing(); i < (int) wanted; i++) {
      exchange.dial(numbers.incrementAndGet());
    }
  }

  private void route() {
    for (Answer next = holding.peek(); next != null; next = holding.peek()) {
      boolean missed = next.hungUp();
      if (!missed) {
        if (!board.anyFree()) {
          return;
        }
        Line line = router.onAnswered(next.number());
        missed = next.hungUp() || !board.connect(line);
      }
      holding.remove();
      int lost = missed ? 1 : 0;
      tally.updateAndGet(sum -> new Tally(sum.calls() + 1, sum.missed() + lost));
    }
  }
}
