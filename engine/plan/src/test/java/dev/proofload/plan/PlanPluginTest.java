package dev.proofload.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.Threads;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanPluginTest extends PlanFolder {
  @Test
  void aPluginsStepChecksAndSavesTextAndJson() throws IOException {
    Result result =
        once(
            """
            steps:
              - echo: '{"price": 19.90, "code": "A-${echo.answer}"}'
                expect: {$.price: 19.9, contains: code, regex: 'A-[0-9]+'}
                save: {price: $.price, number: {regex: 'A-([0-9]+)'}}
              - {name: second, echo: "${price} ${number}", until: {regex: '^19.90 42$'}}
            """);
    result.assertPassed();
    assertThat(result.step("second poll").count()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          expect: {contains: bye}     | does not contain
          expect: {regex: bye}        | bye is missing
          expect: {$.id: 1}           | $.id is missing
          save: {id: $.id}            | $.id is not in the reply
          save: {id: {regex: bye}}    | bye is not in the reply
          """)
  void aWrongReplyFailsTheStep(String keys, String message) throws IOException {
    Result result = once("steps: [{echo: hello, " + keys + "}]");
    assertThat(result.step("echo").failed()).isEqualTo(1);
    assertThat(result.errors().getFirst().sample()).contains(message);
  }

  @Test
  void aTopLevelKeyReachesTheStepsAndIsNotTakenForOne() throws IOException {
    Result result =
        once(
            "echo: re-\nmix: {only: {weight: 1, steps: [{name: inner, echo: a, expect: {contains: re-a}}]}}");
    result.assertPassed();
    assertThat(result.step("inner").count()).isEqualTo(1);
  }

  @Test
  void thePlansOwnKeysOverrideAPluginsDefaults() throws IOException {
    String plan = "echo: re-\nsteps: [echo: a]\n";
    assertThat(read(plan).threads()).isEqualTo(Threads.PLATFORM);
    assertThat(read(plan + "threads: virtual").threads()).isEqualTo(Threads.VIRTUAL);
  }

  @Test
  void aPluginsKeysAreSuggestedAndDocumented() {
    assertThatThrownBy(() -> read("steps: [ecoh: a]")).hasMessageContaining("Did you mean 'echo'");
    assertThat(PlanKeys.schema()).contains("#/definitions/echo-step");
    assertThat(PlanKeys.reference()).contains("## echo step", "The start of each reply.");
  }

  @Test
  void twoPluginsCannotDefineTheSameStep() {
    assertThatThrownBy(() -> PlanSyntax.of(List.of(new EchoPlugin(), new EchoPlugin())))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("the step 'echo', which already exists");
  }
}
