package dev.proofload.engine.phase;

import dev.proofload.Plan;
import dev.proofload.Secrets;
import dev.proofload.distributed.LoadShare;
import dev.proofload.engine.errors.ErrorClassifier;
import dev.proofload.engine.errors.StackLocator;
import dev.proofload.engine.runtime.Deadlines;
import dev.proofload.engine.runtime.Machine;
import dev.proofload.engine.runtime.PauseDetector;
import dev.proofload.engine.runtime.Shard;
import dev.proofload.engine.schedule.LoadProfile;
import dev.proofload.engine.schedule.PhaseTimes;
import dev.proofload.secrets.Redaction;
import dev.proofload.spi.HaltOnInterrupt;
import dev.proofload.text.NameLimiter;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the users of one phase have in common. Any thread may use it. */
public final class RunningPhase {
  private static final int MAX_COUNTERS = 1000;

  public final Plan plan;
  public final LoadShare share;
  public final Machine machine;
  public final Map<String, FeedCursor> cursors;
  public final @Nullable Consumer<String> tracer;
  public final List<LoadProfile> profiles;
  public final List<Shard> shards;
  public final PhaseTimes times;
  public final PhaseEvents events = new PhaseEvents();
  public final PhaseThreads threads;
  public final EarlyEnd earlyEnd;
  public final PauseDetector pauses = new PauseDetector();
  public final Deadlines deadlines = new Deadlines();
  public final SharedValues shared = new SharedValues();
  public final SharedResources sharedResources = new SharedResources();
  public final StackLocator stackLocator = new StackLocator();
  public final ErrorClassifier errors = new ErrorClassifier(stackLocator);
  public final NameLimiter stepNames = NameLimiter.ofSteps();
  public final NameLimiter counterNames = new NameLimiter(MAX_COUNTERS, "(other)");

  /** The gauges of the latest interval. */
  public volatile Map<String, Double> gauges = Map.of();

  /** On a node, the gauges of the coordinator's probes. */
  public volatile Map<String, Double> coordinatorGauges = Map.of();

  private final Map<String, AtomicInteger> nextUserRows = new ConcurrentHashMap<>();

  /** While a probe counts the target's work, users who are done delay their {@code stop}. */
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
    threads = new PhaseThreads(machine, times);
    earlyEnd = new EarlyEnd(times, threads, events, plan.option(HaltOnInterrupt.class).isPresent());
  }

  /** Shows lines in a single try, with secrets masked. */
  public void trace(String lines, Secrets secrets) {
    if (tracer != null) {
      Redaction.ofSecrets(lines, secrets).lines().map(Text::plain).forEach(tracer);
    }
  }

  /** A user's own row in a feed. Beside other scenarios, only users who ask take up a row. */
  public long userRow(String feed, int user) {
    return plan.parts().size() == 1
        ? user
        : share.globalIndex(
            nextUserRows.computeIfAbsent(feed, key -> new AtomicInteger()).getAndIncrement());
  }
}
