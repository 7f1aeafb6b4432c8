package dev.proofload;

import dev.proofload.table.EntityTracker;
import dev.proofload.table.StateTableLayout;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * "In this state, do that", for an entity whose state the server owns. The first row that matches
 * acts, and what it returns is matched next. Immutable, so users can share one.
 *
 * <pre>{@code
 * static final StateTable<Wafer> TABLE = StateTable.of(Wafer::flowpath, Wafer::state)
 *     .when("*Step2", "InProcess").chance(0.03).then("abort", Mes::abort)
 *     .when("*Step10", "Processed").end("terminate", Mes::terminate)
 *     .when("*", "Queued").then("dispatch", Mes::dispatch)
 *     .build();
 * }</pre>
 */
public final class StateTable<E> {
  private static final int DEFAULT_LIMIT = 20_000;

  /** What a row does. */
  @FunctionalInterface
  public interface Handler<E> {
    /** Returns the entity as the server now has it. Only a row that ends may return null. */
    @Nullable E apply(User user, E entity) throws Exception;
  }

  private final List<Function<E, ?>> parts;
  private final StateTableLayout layout;
  private final List<@Nullable Handler<E>> handlers;
  private final int limit;

  private StateTable(Builder<E> builder) {
    parts = builder.parts;
    layout = builder.rows.build(builder.name);
    handlers = new ArrayList<>(builder.handlers);
    limit = builder.limit;
  }

  /** Begins a table whose state has these parts, each compared as text. */
  @SafeVarargs
  public static <E> Builder<E> of(Function<E, ?> part, Function<E, ?>... more) {
    List<Function<E, ?>> parts = new ArrayList<>();
    parts.add(part);
    for (Function<E, ?> another : more) {
      parts.add(another);
    }
    return of(parts);
  }

  public static <E> Builder<E> of(List<? extends Function<E, ?>> parts) {
    if (parts.isEmpty()) {
      throw new BadInput("The state has no parts. Give at least one.");
    }
    return new Builder<>(List.copyOf(parts));
  }

  /**
   * Moves an entity until a row ends it, timing each row as a step.
   *
   * @return the entity as a row last returned it
   * @throws Failure with the entity's recent history, if no row matches or it passes the limit
   */
  public E drive(User user, E entity) throws Exception {
    EntityTracker tracker = EntityTracker.begin(user, layout, entity.getClass(), stateOf(entity));
    try {
      for (E current = entity; ; ) {
        int row = tracker.chooseRow(limit);
        Handler<E> handler = handlers.get(row);
        E before = current;
        E after = handler == null ? null : tracker.runHandler(() -> handler.apply(user, before));
        if (layout.ends(row)) {
          tracker.end();
          return after == null ? before : after;
        } else if (after == null) {
          throw tracker.noEntityFailure();
        }
        tracker.moveTo(stateOf(after));
        current = after;
      }
    } catch (Exception | AssertionError failure) {
      tracker.fail();
      throw failure;
    }
  }

  private List<String> stateOf(E entity) {
    String[] state = new String[parts.size()];
    for (int i = 0; i < state.length; i++) {
      state[i] = String.valueOf(parts.get(i).apply(entity));
    }
    return List.of(state);
  }

  /** Collects rows, and refuses one that can never match. */
  public static final class Builder<E> {
    private final List<Function<E, ?>> parts;
    private final StateTableLayout.Builder rows;
    private final List<@Nullable Handler<E>> handlers = new ArrayList<>();
    private String name = "";
    private int limit = DEFAULT_LIMIT;

    private Builder(List<Function<E, ?>> parts) {
      this.parts = parts;
      rows = new StateTableLayout.Builder(parts.size());
    }

    /**
     * Begins a row: a pattern for each part. {@code *} is any text, and nothing else is special.
     */
    public Row<E> when(String... patterns) {
      return new Row<>(this, List.of(patterns), 1);
    }

    /** The table's name in results, in place of the entity's class. */
    public Builder<E> named(String name) {
      this.name = Text.plain(name);
      return this;
    }

    /** The most transitions that one entity may make: 20,000 unless this is called. */
    public Builder<E> limit(int transitions) {
      if (transitions < 1) {
        throw new BadInput("A limit of " + transitions + " allows no transition. Give 1 or more.");
      }
      limit = transitions;
      return this;
    }

    public StateTable<E> build() {
      return new StateTable<>(this);
    }
  }

  /** A row that has yet to say what it does. */
  public static final class Row<E> {
    private final Builder<E> table;
    private final List<String> patterns;
    private final double chance;

    private Row(Builder<E> table, List<String> patterns, double chance) {
      this.table = table;
      this.patterns = patterns;
      this.chance = chance;
    }

    /** Takes this share of the matches, and lets the others fall through to the rows below. */
    public Row<E> chance(double share) {
      return new Row<>(table, patterns, share);
    }

    public Builder<E> then(String name, Handler<E> handler) {
      return add(name, false, handler);
    }

    /** As {@link #then}, after which the entity is done. */
    public Builder<E> end(String name, Handler<E> handler) {
      return add(name, true, handler);
    }

    /** Ends the entity with no action, and so with no step. */
    public Builder<E> end(String name) {
      return add(name, true, null);
    }

    private Builder<E> add(String name, boolean ends, @Nullable Handler<E> handler) {
      table.rows.add(new TableResult.Heading(patterns, name, chance, ends));
      table.handlers.add(handler);
      return table;
    }
  }
}
