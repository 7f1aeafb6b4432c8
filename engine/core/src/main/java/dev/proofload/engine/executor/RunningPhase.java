package dev.proofload.engine.executor;

import static dev.proofload.spi.ProtocolContext.NEVER;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.distributed.LoadShare;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.errors.StackLocator;
import dev.proofload.engine.runtime.Deadlines;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.engine.runtime.PauseDetector;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.engine.schedule.PhaseTimes;
import dev.proofload.metrics.Event;
import dev.proofload.Secrets;
import dev.proofload.text.NameLimiter;
import dev.proofload.secrets.Redaction;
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
public final class RunningPhase {
  private static final int MAX_COUNTERS = 1000;
  private static final int MAX_TOPICS = 100;
  private static final int DEFAULT_INITIAL_USERS = 10;

  public final Plan plan;
  public final LoadShare share;
  public final Machine machine;
  final Map<String, FeedCursor> cursors;
  public final @Nullable Consumer<String> tracer;
  public final List<LoadProfile> profiles;
  public final List<Shard> shards;
  public final PhaseTimes times;
  public final Queue<VirtualUser> users = new ConcurrentLinkedQueue<>();
  public final PauseDetector pauses = new PauseDetector();
  public final Deadlines deadlines = new Deadlines();
  final SharedValues shared = new SharedValues();
  public final SharedResources sharedResources = new SharedResources();
  public final StackLocator stackLocator = new StackLocator();
  public final ErrorClassifier errors = new ErrorClassifier(stackLocator);
  final NameLimiter stepNames = NameLimiter.ofSteps();
  final NameLimiter counterNames = new NameLimiter(MAX_COUNTERS, "(other)");

  /** Those of the latest interval. */
  public volatile Map<String, Double> gauges = Map.of();

  /** On a node, those of the coordinator's probes. */
  public volatile Map<String, Double> coordinatorGauges = Map.of();

  private final Queue<Event> stopReasons = new ConcurrentLinkedQueue<>();
  private volatile Consumer<Event> onStop = why -> {};
  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private final Set<String> topics = ConcurrentHashMap.newKeySet();
  private final Map<String, AtomicInteger> nextUserRows = new ConcurrentHashMap<>();
  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
  private final AtomicInteger lateUsers = new AtomicInteger();
  private final AtomicInteger activeThreads = new AtomicInteger();
  private final AtomicLong lastDone = new AtomicLong(Long.MIN_VALUE);
  private final AtomicReference<@Nullable BadInput> refusal = new AtomicReference<>();

  /** While a probe counts the target's work, users who are done put off their {@code stop}. */
  public volatile boolean probeStillCounting;

  public RunningPhase(
      Plan plan,
      LoadShare share,
      Machine machine,
      Map<String, FeedCursor> cursors,
      @Nullable Consumer<String> tracer) {
    this.plan = plan;
    this.share = share;
    this.machine = machine;
    this.cursors = cursors;
    this.tracer = tracer;
    profiles =
        new CopyOnWriteArrayList<>(
            plan.parts().stream().map(part -> new LoadProfile(part.load())).toList());
    shards = Stream.generate(() -> Shard.on(machine)).limit(machine.processors()).toList();
    long end = profiles.stream().mapToLong(LoadProfile::end).max().orElseThrow();
    times = new PhaseTimes(machine, end, plan.grace().toNanos());
  }

  /** How many users of a load, over all shares, are started before any load is sent. */
  public static int initialUsers(Load load) {
    return switch (load) {
      case Load.Users closed -> closed.cap();
      case Load.Arrivals open ->
          open.users() > 0 ? open.users() : Math.min(open.cap(), DEFAULT_INITIAL_USERS);
    };
  }

  /** The id of a user who joins while the load runs. They follow those of the starters. */
  int nextLateUserId() {
    int initialUsers = plan.parts().stream().mapToInt(part -> initialUsers(part.load())).sum();
    return share.globalIndex(share.of(initialUsers) + lateUsers.getAndIncrement());
  }

  /** Starts a thread that the load waits for until it calls {@link #threadDone}. */
  void launch(Thread thread) {
    activeThreads.incrementAndGet();
    threads.add(thread);
    try {
      thread.start();
    } catch (OutOfMemoryError e) {
      threadDone();
      ErrorClassifier.resourceShortage(e).ifPresent(sentence -> stop(Event.fault(sentence)));
    }
  }

  void threadDone() {
    lastDone.accumulateAndGet(machine.now(), Math::max);
    activeThreads.decrementAndGet();
  }

  /** When the last thread was done with the load; never, while any is not. */
  public long doneAt() {
    return activeThreads.get() > 0 ? NEVER : Math.max(times.machineTime(0), lastDone.get());
  }

  /** Has every waiting thread look at the term again. */
  public void wakeAll() {
    threads.forEach(LockSupport::unpark);
  }

  /** Ends the load early. Of each kind, only the first reason is kept; says if this was it. */
  public boolean stop(Event why) {
    boolean first = topics.add("stop " + why.kind());
    if (first) {
      stopReasons.add(why);
      onStop.accept(why);
      events.add(why);
      switch (why.kind()) {
        case EXHAUSTED -> times.end();
        case INTERRUPTED -> times.interrupt();
        default -> times.halt();
      }
      wakeAll();
    }
    return first;
  }

  /** The listener hears each reason to stop at least once, earlier ones too. */
  public void whenStopped(Consumer<Event> listener) {
    onStop = listener;
    stopReasons.forEach(listener);
  }

  /** The event of a feed's running out, if that ended the load. */
  public Optional<Event> exhaustion() {
    return stopReasons.stream().filter(why -> why.kind() == Event.Kind.EXHAUSTED).findFirst();
  }

  public void refuse(BadInput badInput) {
    refusal.compareAndSet(null, badInput);
    // The run folder gets the cause alone. The advice after it may quote the input.
    stop(Event.fault(String.valueOf(badInput.getMessage()).split("(?<=\\.) (?=[A-Z])", 2)[0]));
  }

  public Optional<BadInput> refusal() {
    return Optional.ofNullable(refusal.get());
  }

  /** Keeps the first event on a topic, so that many users in the same trouble make one line. */
  public void addEvent(String topic, Supplier<Event> event) {
    if (topics.size() < MAX_TOPICS && topics.add(topic)) {
      events.add(event.get());
    }
  }

  public void addEvent(Event event) {
    events.add(event);
  }

  void fault(String sentence) {
    addEvent(sentence, () -> Event.fault(Text.plain(sentence)));
  }

  public List<Event> takeEvents() {
    return Stream.generate(events::poll).takeWhile(Objects::nonNull).toList();
  }

  /** Shows lines in a single try, with secrets masked. */
  void trace(String lines, Secrets secrets) {
    if (tracer != null) {
      Redaction.ofSecrets(lines, secrets).lines().map(Text::plain).forEach(tracer);
    }
  }

  /** A user's own row in a feed. Beside other scenarios, only users who ask take up a row. */
  long userRow(String feed, int user) {
    return plan.parts().size() == 1
        ? user
        : share.globalIndex(
            nextUserRows.computeIfAbsent(feed, key -> new AtomicInteger()).getAndIncrement());
  }
}
