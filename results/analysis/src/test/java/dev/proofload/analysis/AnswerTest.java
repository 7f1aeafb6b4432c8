package dev.proofload.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.spi.RunKind;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class AnswerTest {
  private static final Plan PLAN = Plan.of(() -> user -> {}, Load.iterations(1, 3));

  record Question(int mostUsers) {}

  record Found(Result result, double bestRate) implements Answer {}

  @Test
  void theKindComesBackFromTheFolder(@TempDir Path folder) {
    PLAN.using(RunKind.of("riddle", new Question(7))).run(folder);

    RunKind kind = RunFolder.open(folder).info().kind();

    assertThat(kind.parametersAs(Question.class)).isEqualTo(new Question(7));
    assertThatThrownBy(() -> Analysis.of(kind))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("'riddle'");
  }

  @Test
  void anAnswersFieldsAndVerdictStandAtTheTopOfTheSummary() {
    Result judged = PLAN.run().judged(Verdict.FAIL, "No.", true, List.of(), List.of());

    JsonNode summary = new Found(judged, 2.5).summary();

    assertThat(summary.get("best_rate").asDouble()).isEqualTo(2.5);
    assertThat(summary.get("verdict").asString()).isEqualTo("fail");
    assertThat(summary.at("/iterations/ok").asInt()).isEqualTo(3);
    assertThat(summary.has("result")).isFalse();
  }
}
