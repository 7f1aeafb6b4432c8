package dev.proofload.table;

import dev.proofload.BadInput;
import dev.proofload.TableResult.Heading;
import dev.proofload.User;
import dev.proofload.figures.TableFigures;
import dev.proofload.figures.TableFigures.Move;
import dev.proofload.figures.TableFigures.Title;
import dev.proofload.figures.Window;
import dev.proofload.spi.Recorder;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The states and transitions that one table has met in a phase, shared by its users. A state is
 * matched against the rows once, so after that their number costs nothing.
 */
final class Atlas {
  private static final int MOST_TABLES = 100;
  private static final int MOST_STATES = 20_000;
  private static final int MOST_EDGES = 50_000;
  private static final int LONGEST = 200;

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
    private volatile boolean told;

    private Edge(Move move) {
      this.move = move;
      id =
          Ids.of(
              List.of(
                  String.join("\1", move.from()), "" + move.row(), String.join("\1", move.to())));
    }

    void countIn(TableFigures figures) {
      if (!told) {
        told = true;
        figures.legend().put(id, move);
      }
      figures.move(id);
    }
  }

  private record Key(State from, int row, State to) {}

  final Layout layout;
  private final Title title;
  private final Map<List<String>, State> states = new ConcurrentHashMap<>();
  private final Map<Key, Edge> edges = new ConcurrentHashMap<>();
  private final Map<String, String> masked = new ConcurrentHashMap<>();
  private volatile boolean told;

  private Atlas(Layout layout, Class<?> entity, Recorder user) {
    this.layout = layout;
    String kind = entity.getName().startsWith("java.") ? "entity" : entity.getSimpleName();
    title =
        new Title(
            user.safe(layout.name.isEmpty() ? kind : layout.name),
            layout.headings.stream()
                .map(
                    row ->
                        new Heading(
                            safe(row.when(), user),
                            user.safe(row.name()),
                            row.chance(),
                            row.ends()))
                .toList());
  }

  static Atlas of(User user, Layout layout, Class<?> entity) {
    Map<String, Atlas> all = user.shared(Atlas.class.getName(), ConcurrentHashMap::new);
    Atlas known = all.get(layout.id);
    if (known != null) {
      return known;
    } else if (all.size() >= MOST_TABLES) {
      throw new BadInput(
          "The run has over 100 different state tables. Keep ids out of their rows and names.");
    }
    return all.computeIfAbsent(layout.id, id -> new Atlas(layout, entity, Recorder.of(user)));
  }

  TableFigures in(Window window) {
    TableFigures figures = window.table(layout.id);
    if (!told) {
      told = true;
      figures.entitle(title);
    }
    return figures;
  }

  State state(List<String> parts) {
    State known = states.get(parts);
    if (known != null) {
      return known;
    }
    boolean kept =
        states.size() < MOST_STATES && parts.stream().allMatch(part -> part.length() <= LONGEST);
    State state = new State(parts, layout.candidates(parts), kept);
    return kept ? states.computeIfAbsent(parts, key -> state) : state;
  }

  /** {@code row} counts from 1, with 0 for entering the table. */
  Edge edge(State from, int row, State to, Recorder user) {
    Key key = new Key(from.kept ? from : State.OTHER, row, to.kept ? to : State.OTHER);
    Edge known = edges.get(key);
    if (known != null) {
      return known;
    }
    return edges.computeIfAbsent(
        edges.size() < MOST_EDGES ? key : new Key(other(from), row, other(to)),
        made ->
            new Edge(new Move(safe(made.from().parts, user), row, safe(made.to().parts, user))));
  }

  private static State other(State state) {
    return state.parts.isEmpty() ? State.OUTSIDE : State.OTHER;
  }

  /** Masking is slow, and states share their parts. Only those of kept states come here. */
  private List<String> safe(List<String> parts, Recorder user) {
    return parts.stream()
        .map(part -> masked.computeIfAbsent(part, raw -> Text.shorten(user.safe(raw), LONGEST)))
        .toList();
  }
}
