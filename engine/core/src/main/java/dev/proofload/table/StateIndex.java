package dev.proofload.table;

import dev.proofload.BadInput;
import dev.proofload.TableResult.Heading;
import dev.proofload.User;
import dev.proofload.metrics.TableMetrics;
import dev.proofload.metrics.TableMetrics.Move;
import dev.proofload.metrics.TableMetrics.Title;
import dev.proofload.metrics.Window;
import dev.proofload.spi.MetricsRecorder;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The states and transitions that one table has met in a phase, shared by its users. A state is
 * matched against the rows once, so after that their number costs nothing.
 */
final class StateIndex {
  private static final int MAX_TABLES = 100;
  private static final int MAX_STATES = 20_000;
  private static final int MAX_EDGES = 50_000;
  private static final int MAX_PART_LENGTH = 200;

  /** A state with its candidate rows. Those past the cap on states are not {@code kept}. */
  static final class State {
    static final State OUTSIDE = new State(List.of(), new int[0], true);
    static final State OTHER = new State(List.of("(other states)"), new int[0], true);

    final List<String> parts;
    final int[] candidates;
    final boolean kept;

    private State(List<String> parts, int[] candidates, boolean kept) {
      this.parts = parts;
      this.candidates = candidates;
      this.kept = kept;
    }
  }

  /** A transition. Its states are written out once, and after that only its id. */
  static final class Edge {
    private final Move move;
    private final String id;
    private volatile boolean legendRecorded;

    private Edge(Move move) {
      this.move = move;
      id =
          ContentIds.of(
              List.of(
                  String.join("\1", move.from()), "" + move.row(), String.join("\1", move.to())));
    }

    void countIn(TableMetrics metrics) {
      if (!legendRecorded) {
        legendRecorded = true;
        metrics.legend().put(id, move);
      }
      metrics.move(id);
    }
  }

  private record Key(State from, int row, State to) {}

  final StateTableLayout layout;
  private final Title title;
  private final Map<List<String>, State> states = new ConcurrentHashMap<>();
  private final Map<Key, Edge> edges = new ConcurrentHashMap<>();
  private final Map<String, String> masked = new ConcurrentHashMap<>();
  private volatile boolean titleRecorded;

  private StateIndex(StateTableLayout layout, Class<?> entity, MetricsRecorder user) {
    this.layout = layout;
    String kind = entity.getName().startsWith("java.") ? "entity" : entity.getSimpleName();
    title =
        new Title(
            user.sanitize(layout.name.isEmpty() ? kind : layout.name),
            layout.headings.stream()
                .map(
                    row ->
                        new Heading(
                            sanitize(row.when(), user),
                            user.sanitize(row.name()),
                            row.chance(),
                            row.ends()))
                .toList());
  }

  static StateIndex of(User user, StateTableLayout layout, Class<?> entity) {
    Map<String, StateIndex> all = user.shared(StateIndex.class.getName(), ConcurrentHashMap::new);
    StateIndex known = all.get(layout.id);
    if (known != null) {
      return known;
    } else if (all.size() >= MAX_TABLES) {
      throw new BadInput(
          "The run has over 100 different state tables. Keep ids out of their rows and names.");
    }
    return all.computeIfAbsent(
        layout.id, id -> new StateIndex(layout, entity, MetricsRecorder.of(user)));
  }

  TableMetrics metricsIn(Window window) {
    TableMetrics metrics = window.table(layout.id);
    if (!titleRecorded) {
      titleRecorded = true;
      metrics.recordTitle(title);
    }
    return metrics;
  }

  State state(List<String> parts) {
    State known = states.get(parts);
    if (known != null) {
      return known;
    }
    boolean kept =
        states.size() < MAX_STATES
            && parts.stream().allMatch(part -> part.length() <= MAX_PART_LENGTH);
    State state = new State(parts, layout.candidates(parts), kept);
    return kept ? states.computeIfAbsent(parts, key -> state) : state;
  }

  /** {@code row} counts from 1, with 0 for entering the table. */
  Edge edge(State from, int row, State to, MetricsRecorder user) {
    Key key = new Key(from.kept ? from : State.OTHER, row, to.kept ? to : State.OTHER);
    Edge known = edges.get(key);
    if (known != null) {
      return known;
    }
    return edges.computeIfAbsent(
        edges.size() < MAX_EDGES ? key : new Key(other(from), row, other(to)),
        made ->
            new Edge(
                new Move(sanitize(made.from().parts, user), row, sanitize(made.to().parts, user))));
  }

  private static State other(State state) {
    return state.parts.isEmpty() ? State.OUTSIDE : State.OTHER;
  }

  /** Masking is slow, and states share their parts. Only those of kept states come here. */
  private List<String> sanitize(List<String> parts, MetricsRecorder user) {
    return parts.stream()
        .map(
            part ->
                masked.computeIfAbsent(
                    part, raw -> Text.shorten(user.sanitize(raw), MAX_PART_LENGTH)))
        .toList();
  }
}
