package dev.proofload.demo;

import dev.proofload.store.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A manufacturing server on loopback. It owns each wafer's state, decides where the wafer goes
 * next, refuses an illegal move with 409, and counts what it sees.
 */
public final class Fab implements AutoCloseable {
  /**
   * The route through the fab.
   *
   * @param steps the steps' numbers, in order
   * @param rework the step to which a defective wafer goes back
   */
  public record Routing(List<Integer> steps, int rework) {
    public static final Routing DEFAULT =
        new Routing(IntStream.rangeClosed(1, 10).boxed().toList(), 5);
  }

  /**
   * The server's own counts.
   *
   * @param moves by step and action, as in {@code Step2 abort}
   * @param defective by step, the wafers that were sent back from it
   */
  public record Counts(
      long created,
      long terminated,
      long illegal,
      Map<String, Long> moves,
      Map<String, Long> defective) {

    /** The fraction of processing starts in Step2 that were aborted. */
    public double aborted() {
      return (double) count("Step2 abort") / count("Step2 track-in");
    }

    /** The fraction of the wafers leaving Step4's queue that skipped the step. */
    public double skipped() {
      return (double) count("Step4 skip") / (count("Step4 skip") + count("Step4 dispatch"));
    }

    /** The fraction of the wafers leaving processing in Step9 that were sent back. */
    public double sentBack() {
      return (double) defective.getOrDefault("Step9", 0L) / count("Step9 track-out");
    }

    private long count(String move) {
      return moves.getOrDefault(move, 0L);
    }
  }

  final FabState fabState;
  private final DemoServer server;

  private Fab(int port, Routing routing) {
    fabState = new FabState(routing);
    server = new DemoServer(port, this::handle);
  }

  /** Starts on a port, or on a free one for 0. */
  public static Fab start(int port, Routing routing) {
    return new Fab(port, routing);
  }

  public String url() {
    return server.url();
  }

  public Counts counts() {
    return fabState.counts();
  }

  @Override
  public void close() {
    server.close();
  }

  private DemoResponse handle(DemoRequest request) {
    String moves = "POST /wafers/{id}/";
    if (request.route().startsWith(moves)) {
      return fabState
          .move(
              request.id(), request.route().substring(moves.length()), request.parameter("machine"))
          .map(Fab::json)
          .orElseGet(() -> DemoResponse.error(409, "illegal move"));
    }
    return switch (request.route()) {
      case "POST /wafers" -> json(fabState.create());
      case "GET /wafers/{id}/machines" -> json(Map.of("machines", fabState.machines(request.id())));
      case "GET /stats" -> json(counts());
      default -> DemoResponse.error(404, "no such page");
    };
  }

  private static DemoResponse json(Object value) {
    return new DemoResponse(
        200, Map.of("Content-Type", "application/json"), Json.MAPPER.writeValueAsString(value));
  }
}
