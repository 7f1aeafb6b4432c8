import dev.proofload.Scenario;
import dev.proofload.StateTable;
import dev.proofload.User;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Wafers in a flow of {@code steps} steps with no server, so that the table is all of the cost.
 * With {@code rows} above the usual eight, so many more of the steps get a row of their own.
 */
public class LongFlow implements Scenario {
  private static final int MOST_STEPS = 5000;
  private static final List<String> NAMES =
      IntStream.rangeClosed(0, MOST_STEPS).mapToObj(n -> "Flow\\Step" + n).toList();

  record Wafer(int step, String state) {
    /** A new string each time, as a reply would give. */
    String flowpath() {
      return new String(NAMES.get(step).toCharArray());
    }
  }

  private StateTable<Wafer> table;

  @Override
  public void start(User user) {
    StateTable.Builder<Wafer> rows = StateTable.of(Wafer::flowpath, Wafer::state);
    for (int step = 1; step <= Integer.parseInt(user.setting("rows")) - 8; step++) {
      rows.when("*Step" + step, "Dispatched").then("track in", to("InProcess"));
    }
    // spotless:off
    table = rows
        .when("*Step200", "InProcess").chance(0.03).then("abort", to("Dispatched"))
        .when("*Step400", "Queued").chance(0.9).then("skip", LongFlow::next)
        .when("*Step900", "InProcess").chance(0.007).then("rework", (u, w) -> new Wafer(500, "Queued"))
        .when("*Step" + user.setting("steps"), "Processed").end("terminate", to("Terminated"))
        .when("*", "Queued").then("dispatch", to("Dispatched"))
        .when("*", "Dispatched").then("track in", to("InProcess"))
        .when("*", "InProcess").then("track out", to("Processed"))
        .when("*", "Processed").then("move next", LongFlow::next)
        .limit(100_000)
        .build();
    // spotless:on
  }

  @Override
  public void run(User user) throws Exception {
    table.drive(user, new Wafer(1, "Queued"));
  }

  private static StateTable.Handler<Wafer> to(String state) {
    return (user, wafer) -> new Wafer(wafer.step(), state);
  }

  private static Wafer next(User user, Wafer wafer) {
    return new Wafer(wafer.step() + 1, "Queued");
  }
}
