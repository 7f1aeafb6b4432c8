package dev.proofload.table;

import dev.proofload.Failure;
import dev.proofload.User;
import dev.proofload.figures.TableFigures;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.Recorder;
import dev.proofload.table.Atlas.Edge;
import dev.proofload.table.Atlas.State;
import dev.proofload.text.Numbers;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One entity's way through a table: it picks the rows, keeps the figures and recalls the past. */
public final class Journey {
  private static final int REMEMBERED = 12;

  /** Leaves room for the cause within the length of an error's sample. */
  private static final int LONGEST_HISTORY = 600;

  private final User user;
  private final Instruments clock;
  private final Recorder recorder;
  private final Atlas atlas;
  private final long began;
  private final State[] pastStates = new State[REMEMBERED];
  private final int[] pastRows = new int[REMEMBERED];
  private State state;
  private int row;
  private int moves;

  private Journey(User user, Atlas atlas, State state) {
    this.user = user;
    this.atlas = atlas;
    this.state = state;
    clock = Instruments.of(user);
    recorder = Recorder.of(user);
    began = clock.now();
  }

  public static Journey begin(User user, Layout layout, Class<?> entity, List<String> state) {
    Atlas atlas = Atlas.of(user, layout, entity);
    Journey journey = new Journey(user, atlas, atlas.state(state));
    journey.record(journey.began, TableFigures::start);
    journey.count(State.OUTSIDE, 0, journey.state);
    return journey;
  }

  /** Picks the row for the current state, and gives its index. */
  public int choose(int limit) {
    if (moves >= limit) {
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
    if (clock.tracing()) {
      clock.trace("state: %s takes row %d, %s".formatted(show(state), row + 1, name(row)));
    }
    return row;
  }

  /** Runs the chosen row's handler as a step. */
  public <T extends @Nullable Object> T act(User.Call<T, Exception> handler) throws Exception {
    int number = row + 1;
    return recorder.call(
        name(row),
        (window, end, latency) -> atlas.in(window).row(number).ended(end, latency),
        handler);
  }

  public void arrive(List<String> parts) {
    State next = atlas.state(parts);
    count(state, row + 1, next);
    pastStates[moves % REMEMBERED] = state;
    pastRows[moves++ % REMEMBERED] = row;
    state = next;
  }

  public void end() {
    count(state, row + 1, State.OUTSIDE);
    long lifetime = clock.now() - began;
    record(began, figures -> figures.lifetime().add(lifetime));
  }

  public void fail() {
    record(began, TableFigures::fail);
  }

  /** The failure for a handler that returned nothing. */
  public Failure lost() {
    return failure(
        "no entity",
        "'%s' returned null: return the entity, or make it a row that ends.".formatted(name(row)));
  }

  private boolean takes(int candidate) {
    double chance = atlas.layout.headings.get(candidate).chance();
    return chance == 1 || user.random().nextDouble() < chance;
  }

  private void countDraws(int[] candidates, int passed) {
    record(
        clock.now(),
        figures -> {
          for (int i = 0; i <= passed && i < candidates.length; i++) {
            figures.row(candidates[i] + 1).match(i == passed);
          }
        });
  }

  private void count(State from, int number, State to) {
    Edge edge = atlas.edge(from, number, to, recorder);
    record(clock.now(), edge::countIn);
  }

  private void record(long at, Consumer<TableFigures> change) {
    recorder.record(at, window -> change.accept(atlas.in(window)));
  }

  private Failure failure(String kind, String cause) {
    StringBuilder history = new StringBuilder(show(state));
    int move = moves;
    while (move > Math.max(0, moves - REMEMBERED) && history.length() < LONGEST_HISTORY) {
      int slot = --move % REMEMBERED;
      history.insert(0, show(pastStates[slot]) + " " + name(pastRows[slot]) + " → ");
    }
    return new Failure(kind, cause + " History: " + (move > 0 ? "… → " : "") + history);
  }

  private String name(int index) {
    return atlas.layout.headings.get(index).name();
  }

  private static String show(State state) {
    return "(" + String.join(", ", state.parts) + ")";
  }
}
