package dev.proofload.engine;

import static dev.proofload.spi.Instruments.NEVER;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.figures.Event;
import dev.proofload.fleet.Share;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the users of one phase have in common. Any thread may use it. */
final class Phase {
  private static final int MOST_COUNTERS = 1000;
  private static final int MOST_TOPICS = 100;
  private static final int USUAL_POOL = 10;

  final Plan plan;
  final Share share;
  final Machine machine;
  final Map<String, Dealer> dealers;
  final @Nullable Consumer<String> tracer;
  final List<Timeline> timelines;
  final List<Lane> lanes;
  final Term term;
  final Queue<Worker> workers = new ConcurrentLinkedQueue<>();
  final Pauses pauses = new Pauses();
  final Deadlines deadlines = new Deadlines();
  final SharedValues shared = new SharedValues();
  final Whereabouts whereabouts = new Whereabouts();
  final Errors errors = new Errors(whereabouts);
  final Names steps = Names.ofSteps();
  final Names counters = new Names(MOST_COUNTERS, "(other)");

  /** Those of the latest interval. */
  volatile Map<String, Double> gauges = Map.of();

  /** On a node, those of the coordinator's probes. */
  volatile Map<String, Double> gaugesElsewhere = Map.of();

  private final Queue<Event> stops = new ConcurrentLinkedQueue<>();
  private volatile Consumer<Event> onStop = why -> {};
  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private final Set<String> topics = ConcurrentHashMap.newKeySet();
  private final Map<String, AtomicInteger> seats = new ConcurrentHashMap<>();
  private final Queue<Thread> sleepers = new ConcurrentLinkedQueue<>();
  private final AtomicInteger lateUsers = new AtomicInteger();
  private final AtomicInteger working = new AtomicInteger();
  private final AtomicLong lastDone = new AtomicLong(Long.MIN_VALUE);
  private final AtomicReference<@Nullable BadInput> refusal = new AtomicReference<>();

  /** While a probe counts the target's work, users who are done put off their {@code stop}. */
  volatile boolean counting;

  Phase(
      Plan plan,
      Share share,
      Machine machine,
      Map<String, Dealer> dealers,
      @Nullable Consumer<String> tracer) {
    this.plan = plan;
    this.share = share;
    this.machine = machine;
    this.dealers = dealers;
    this.tracer = tracer;
    timelines =
        new CopyOnWriteArrayList<>(
            plan.parts().stream().map(part -> new Timeline(part.load())).toList());
    lanes = Stream.generate(() -> Lane.on(machine)).limit(machine.processors()).toList();
    long end = timelines.stream().mapToLong(Timeline::end).max().orElseThrow();
    term = new Term(machine, end, plan.grace().toNanos());
  }

  /** How many users of a load, over all shares, are started before any load is sent. */
  static int starters(Load load) {
    return switch (load) {
      case Load.Users closed -> closed.cap();
      case Load.Arrivals open -> open.users() > 0 ? open.users() : Math.min(open.cap(), USUAL_POOL);
    };
  }

  /** The id of a user who joins while the load runs. They follow those of the starters. */
  int lateId() {
    int starters = plan.parts().stream().mapToInt(part -> starters(part.load())).sum();
    return share.place(share.of(starters) + lateUsers.getAndIncrement());
  }

  /** Starts a thread that the load waits for until it calls {@link #done}. */
  void launch(Thread thread) {
    working.incrementAndGet();
    sleepers.add(thread);
    try {
      thread.start();
    } catch (OutOfMemoryError e) {
      done();
      Errors.shortage(e).ifPresent(sentence -> stop(Event.fault(sentence)));
    }
  }

  void done() {
    lastDone.accumulateAndGet(machine.now(), Math::max);
    working.decrementAndGet();
  }

  /** When the last thread was done with the load; never, while any is not. */
  long doneAt() {
    return working.get() > 0 ? NEVER : Math.max(term.machineTime(0), lastDone.get());
  }

  /** Has every waiting thread look at the term again. */
  void wakeAll() {
    sleepers.forEach(LockSupport::unpark);
  }

  /** Ends the load early. Of each kind, only the first reason is kept; says if this was it. */
  boolean stop(Event why) {
    boolean first = topics.add("stop " + why.kind());
    if (first) {
      stops.add(why);
      onStop.accept(why);
      events.add(why);
      switch (why.kind()) {
        case EXHAUSTED -> term.end();
        case INTERRUPTED -> term.interrupt();
        default -> term.halt();
      }
      wakeAll();
    }
    return first;
  }

  /** The listener hears each reason to stop at least once, earlier ones too. */
  void whenStopped(Consumer<Event> listener) {
    onStop = listener;
    stops.forEach(listener);
  }

  /** The event of a feed's running out, if that ended the load. */
  Optional<Event> exhaustion() {
    return stops.stream().filter(why -> why.kind() == Event.Kind.EXHAUSTED).findFirst();
  }

  void refuse(BadInput mistake) {
    refusal.compareAndSet(null, mistake);
    // The run folder gets the cause alone. The advice after it may quote the input.
    stop(Event.fault(String.valueOf(mistake.getMessage()).split("(?<=\\.) (?=[A-Z])", 2)[0]));
  }

  Optional<BadInput> refusal() {
    return Optional.ofNullable(refusal.get());
  }

  /** Keeps the first event on a topic, so that many users in the same trouble make one line. */
  void tell(String topic, Supplier<Event> event) {
    if (topics.size() < MOST_TOPICS && topics.add(topic)) {
      events.add(event.get());
    }
  }

  void tell(Event event) {
    events.add(event);
  }

  void fault(String sentence) {
    tell(sentence, () -> Event.fault(Text.plain(sentence)));
  }

  List<Event> takeEvents() {
    return Stream.generate(events::poll).takeWhile(Objects::nonNull).toList();
  }

  /** A user's own row in a feed. Beside other scenarios, only users who ask take up a row. */
  long seat(String feed, int user) {
    return plan.parts().size() == 1
        ? user
        : share.place(seats.computeIfAbsent(feed, key -> new AtomicInteger()).getAndIncrement());
  }
}
