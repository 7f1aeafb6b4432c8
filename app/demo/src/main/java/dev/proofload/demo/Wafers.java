package dev.proofload.demo;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.StateTable;
import dev.proofload.StateTable.Handler;
import dev.proofload.User;
import dev.proofload.demo.Mes.Wafer;
import java.time.Duration;

/**
 * Takes wafers through the {@link Fab}. Its table has the special cases, and the fab decides the
 * route.
 */
public final class Wafers {
  private final Mes mes;
  private final Duration processing;

  Wafers(Mes mes, Duration processing) {
    this.mes = mes;
    this.processing = processing;
  }

  /** A wafer a second, each spending about {@code processing} in each machine. */
  public static Plan plan(String url, Duration processing) {
    return new Wafers(new Mes.Remote(url), processing)
        .plan(Load.rate(1, Duration.ofSeconds(15)))
        .describedAs("Demo fab", "");
  }

  Plan plan(Load load) {
    StateTable<Wafer> table = table();
    return Plan.of("wafer", () -> user -> table.drive(user, mes.create(user)), load);
  }

  private StateTable<Wafer> table() {
    // spotless:off
    return StateTable.of(Wafer::flowpath, Wafer::state)
        .when("*Step2", "InProcess").chance(0.03).then("abort", post("abort"))
        .when("*Step4", "Queued").chance(0.9).then("skip", post("skip"))
        .when("*Step9", "InProcess").chance(0.007).then("report defect", post("report-defect"))
        .when("*Step10", "Processed").end("terminate", post("terminate"))
        .when("*", "Queued").then("dispatch", mes::dispatch)
        .when("*", "Dispatched").then("track in", post("track-in"))
        .when("*", "InProcess").then("track out", this::process)
        .when("*", "Processed").then("move next", post("move-next"))
        .build();
    // spotless:on
  }

  private Handler<Wafer> post(String action) {
    return (user, wafer) -> mes.post(user, wafer, action);
  }

  private Wafer process(User user, Wafer wafer) {
    user.think(processing.dividedBy(2), processing.multipliedBy(3).dividedBy(2));
    return mes.post(user, wafer, "track-out");
  }
}
