package dev.proofload.table;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.metrics.TableMetrics;
import dev.proofload.spi.MetricsRecorder;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.table.StateIndex.Edge;
import dev.proofload.table.StateIndex.State;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one entity through a table: picks its rows, records metrics and keeps its recent history.
 */
public final class EntityTracker {
  private static final int HISTORY_SIZE = 12;

  /** Leaves room for the cause within the length of an error's sample. */
  private static final int MAX_HISTORY_LENGTH = 600;

  private final User user;
  private final ProtocolContext context;
  private final MetricsRecorder recorder;
  private final StateIndex stateIndex;
  private final long began;
  private final State[] pastStates = new State[HISTORY_SIZE];
  private final int[] pastRows = new int[HISTORY_SIZE];
  private State state;
  private int row;
  private int transitions;

  private EntityTracker(User user, StateIndex stateIndex, State state) {
    this.user = user;
    this.stateIndex = stateIndex;
    this.state = state;
    context = ProtocolContext.of(user);
    recorder = MetricsRecorder.of(user);
    began = context.now();
  }

  public static EntityTracker begin(
      User user, StateTableLayout layout, Class<?> entity, List<String> state) {
    StateIndex stateIndex = StateIndex.of(user, layout, entity);
    EntityTracker tracker = new EntityTracker(user, stateIndex, stateIndex.state(state));
    tracker.record(tracker.began, TableMetrics::start);
    tracker.count(State.OUTSIDE, 0, tracker.state);
    return tracker;
  }

  /** Picks the row for the current state, and gives its index. */
  public int chooseRow(int limit) {
    if (transitions >= limit) {
      throw failure(
          "too many transitions",
          "Not ended after %s: end the loop, or raise the table's limit."
              .formatted(Numbers.count(limit, "transition")));
    }
    int[] candidates = state.candidates;
    int passed = 0;
    while (passed < candidates.length && !takes(candidates[passed])) {
      passed++;
    }
    countDraws(candidates, passed);
    if (passed == candidates.length) {
      throw failure(
          "no row matches",
          passed == 0
              ? "No row matches %s: add one, which may end the entity.".formatted(show(state))
              : "Only rows with a chance match %s: add one below them.".formatted(show(state)));
    }
    row = candidates[passed];
    if (context.tracing()) {
      context.trace("state: %s takes row %d, %s".formatted(show(state), row + 1, name(row)));
    }
    return row;
  }

  /** Runs the chosen row's handler as a step. */
  public <T extends @Nullable Object> T runHandler(User.Call<T, Exception> handler)
      throws Exception {
    int number = row + 1;
    return recorder.call(
        name(row),
        (window, status, latency) ->
            stateIndex.metricsIn(window).row(number).ended(status, latency),
        handler);
  }

  public void moveTo(List<String> parts) {
    State next = stateIndex.state(parts);
    count(state, row + 1, next);
    pastStates[transitions % HISTORY_SIZE] = state;
    pastRows[transitions++ % HISTORY_SIZE] = row;
    state = next;
  }

  public void end() {
    count(state, row + 1, State.OUTSIDE);
    long lifetime = context.now() - began;
    record(began, metrics -> metrics.lifetime().add(lifetime));
  }

  public void fail() {
    record(began, TableMetrics::fail);
  }

  /** The failure for a handler that returned nothing. */
  public Failure noEntityFailure() {
    return failure(
        "no entity",
        "'%s' returned null: return the entity, or make it a row that ends.".formatted(name(row)));
  }

  private boolean takes(int candidate) {
    double chance = stateIndex.layout.headings.get(candidate).chance();
    return chance == 1 || user.random().nextDouble() < chance;
  }

  private void countDraws(int[] candidates, int passed) {
    record(
        context.now(),
        metrics -> {
          for (int i = 0; i <= passed && i < candidates.length; i++) {
            metrics.row(candidates[i] + 1).match(i == passed);
          }
        });
  }

  private void count(State from, int number, State to) {
    Edge edge = stateIndex.edge(from, number, to, recorder);
    record(context.now(), edge::countIn);
  }

  private void record(long at, Consumer<TableMetrics> change) {
    recorder.record(at, window -> change.accept(stateIndex.metricsIn(window)));
  }

  private Failure failure(String kind, String cause) {
    StringBuilder history = new StringBuilder(show(state));
    int move = transitions;
    while (move > Math.max(0, transitions - HISTORY_SIZE)
        && history.length() < MAX_HISTORY_LENGTH) {
      int slot = --move % HISTORY_SIZE;
      history.insert(0, show(pastStates[slot]) + " " + name(pastRows[slot]) + " → ");
    }
    return new Failure(kind, cause + " History: " + (move > 0 ? "… → " : "") + history);
  }

  private String name(int index) {
    return stateIndex.layout.headings.get(index).name();
  }

  private static String show(State state) {
    return "(" + String.join(", ", state.parts) + ")";
  }
}
