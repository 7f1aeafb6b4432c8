package dev.proofload.demo.dialer;

import dev.proofload.demo.dialer.OperatorBoard.Line;
import dev.proofload.demo.dialer.PhoneExchange.AnsweredCall;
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
  public record CallCounts(long calls, long missed) {}

  private final OperatorBoard board;
  private final Router router;
  private final ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(2);
  private final Queue<AnsweredCall> onHold = new ConcurrentLinkedQueue<>();
  private final PhoneExchange exchange = new PhoneExchange(scheduler, onHold::add);
  private final AtomicLong numbers = new AtomicLong(5_550_000);
  private final AtomicReference<CallCounts> counts = new AtomicReference<>(new CallCounts(0, 0));

  public Switchboard(OperatorBoard board, Customers customers) {
    this.board = board;
    router = Timing.wrap(Router.class, number -> new Line(number, customers.findByNumber(number)));
  }

  public void start() {
    var unusedDialing = scheduler.scheduleWithFixedDelay(this::dial, 0, 20, TimeUnit.MILLISECONDS);
    var unusedRouting = scheduler.scheduleWithFixedDelay(this::route, 0, 5, TimeUnit.MILLISECONDS);
  }

  /** What has happened since someone last asked, so that each call is reported once. */
  public CallCounts takeCounts() {
    return counts.getAndSet(new CallCounts(0, 0));
  }

  @Override
  public void close() {
    scheduler.shutdownNow();
  }

  private void dial() {
    double wanted = (board.expectedFree() - onHold.size()) / PhoneExchange.ANSWER_RATE;
    for (int i = exchange.ringing(); i < (int) wanted; i++) {
      exchange.dial(numbers.incrementAndGet());
    }
  }

  private void route() {
    for (AnsweredCall next = onHold.peek(); next != null; next = onHold.peek()) {
      boolean missed = next.hungUp();
      if (!missed) {
        if (!board.anyFree()) {
          return;
        }
        Line line = router.onAnswered(next.number());
        missed = next.hungUp() || !board.connect(line);
      }
      onHold.remove();
      int lost = missed ? 1 : 0;
      counts.updateAndGet(sum -> new CallCounts(sum.calls() + 1, sum.missed() + lost));
    }
  }
}
