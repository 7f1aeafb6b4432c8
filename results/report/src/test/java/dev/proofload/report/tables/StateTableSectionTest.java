package dev.proofload.report.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.StateTable;
import dev.proofload.TableResult;
import dev.proofload.report.Diagram;
import dev.proofload.report.Diagram.Label;
import dev.proofload.report.StateGraph;
import dev.proofload.report.run.RunReports;
import dev.proofload.runfolder.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateTableSectionTest {
  private record Lot(int step, String state) {}

  /** A flow in which every hundredth step may be skipped, and step 500 may send a lot back. */
  private static Plan flow(int steps, String prefix) {
    StateTable<Lot> table =
        StateTable.of((Lot lot) -> prefix + lot.step(), Lot::state)
            .when(prefix + steps, "Done")
            .end("finish")
            .when("*00", "Queued")
            .chance(0.5)
            .then("skip", (user, lot) -> new Lot(lot.step() + 1, "Queued"))
            .when(prefix + 550, "Done")
            .chance(0.3)
            .then("rework", (user, lot) -> new Lot(520, "Queued"))
            .when("*", "Queued")
            .then("work", (user, lot) -> new Lot(lot.step(), "Done"))
            .when("*", "Done")
            .then("move", (user, lot) -> new Lot(lot.step() + 1, "Queued"))
            .build();
    return Plan.of(() -> user -> table.drive(user, new Lot(1, "Queued")), Load.iterations(1, 20))
        .seed(1);
  }

  private static List<String> texts(Diagram diagram) {
    return diagram.labels().stream().map(Label::text).toList();
  }

  @Test
  void aLongFlowIsFoldedAroundItsDetours() {
    TableResult lots = flow(999, "S").run().tables().getFirst();
    StateGraph graph = StateGraphs.of(lots).getFirst();
    assertThat(graph.nodes().stream().mapToInt(List::size).sum()).isEqualTo(999 + 2);
    assertThat(graph.sideLinks()).hasSize(10);
    Diagram diagram = Diagram.of(graph);
    assertThat(diagram.boxes()).hasSizeLessThan(40);
    assertThat(texts(diagram))
        .containsSubsequence("start", "S1", "⋮ 97 more", "S99", "S100", "S520", "S550", "end")
        .anyMatch(text -> text.startsWith("↑ S520: rework ×"))
        .anyMatch(text -> text.startsWith("↓ S101: skip ×"));
  }

  @Test
  void aTangleKeepsItsCommonestLinksAndSaysWhatItLeftOut() {
    StateTable<Integer> table =
        StateTable.of((Integer state) -> state)
            .when("0")
            .end("done")
            .when("*")
            .then("jump", (user, state) -> user.random().nextInt(300))
            .build();
    Plan plan = Plan.of(() -> user -> table.drive(user, 1), Load.iterations(1, 10)).seed(1);
    Diagram diagram = Diagram.of(StateGraphs.of(plan.run().tables().getFirst()).getFirst());
    assertThat(diagram.boxes()).hasSizeLessThan(250);
    assertThat(diagram.caption()).startsWith("Not drawn: ");
  }

  @Test
  void thePageIsRebuiltFromTheFolderAndStatesStayText(@TempDir Path parent) throws IOException {
    Path path = parent.resolve("run");
    TableResult lots = flow(3, "</text><script>").run(path).tables().getFirst();
    RunFolder folder = RunFolder.open(path);
    assertThat(RunReports.rebuild(folder).result().tables().getFirst().transitions())
        .isEqualTo(lots.transitions());
    assertThat(Files.readString(RunReports.page(folder)))
        .contains("State table: Lot", "20 started: 20 ended.", "Rows never used: 2 skip, 3 rework.")
        .contains("<svg", "&lt;/text&gt;&lt;script&gt;2")
        .doesNotContain("</text><script>");
  }
}
