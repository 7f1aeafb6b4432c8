package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.proofload.Plan;
import dev.proofload.analysis.soak.SoakSetup;
import dev.proofload.plan.OemStressReader;
import dev.proofload.plan.PlanFile;
import dev.proofload.soak.Soak;
import dev.proofload.soak.SoakModule;
import dev.proofload.spi.RunKind;
import dev.proofload.testkit.Guides;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SoakPlanTest {
  private static final String INI =
      """
      mod_name=old.dll
      cmd_line=-f somefile.txt
      min_runtime=1

      mod_name=sh
      cmd_line=-c "exit 0"
      dependency=oemstress.ini*shop.yaml
      os_comp=(CORE & GWES &\s
      LMEM & ((RAST2 & RAST) | TT))
      min_runtime=2

      mod_name=shop.yaml
      cmd_line=word=hello
      dependency=\s
      os_comp=\s
      min_runtime=0
      """;

  @TempDir Path folder;

  private Plan ini(String text) throws IOException {
    Files.writeString(
        folder.resolve("shop.yaml"), "steps: [{group: \"${word}\", steps: [{think: 1ms}]}]");
    Path file = Files.writeString(folder.resolve("oemstress.ini"), text);
    return OemStressReader.read(PlanFile.at(file), plan -> plan);
  }

  private static SoakSetup setup(Plan plan, String... has) {
    Plan applied = plan.option(Soak.class).orElseThrow().has(List.of(has)).applyTo(plan);
    return RunKind.of(applied).parametersAs(SoakSetup.class);
  }

  @Test
  void theListIsReadHoweverItWasSaved() throws IOException {
    for (String text :
        List.of(
            INI,
            "\ufeff" + INI.replace("\n", "\r\n"),
            INI.replace("=sh\n", "=sh  # a shell\n").replace("0\"\n", "0\" ; done\n"),
            "Modules\n" + INI.replace("mod_name=", "  MOD_NAME = "))) {
      Plan plan = ini(text);

      assertThat(setup(plan, "core", "gwes", "lmem", "tt").modules())
          .extracting(m -> m.name(), m -> m.minTime().toMinutes(), m -> m.skipped() == null)
          .containsExactly(
              tuple("old.dll", 1L, false), tuple("sh", 2L, true), tuple("shop.yaml", 0L, true));
      assertThat(setup(plan, "core", "gwes", "lmem", "rast").modules().get(1).skipped())
          .contains("RAST2, TT");
      var command =
          (SoakModule.Command) plan.option(Soak.class).orElseThrow().modules().get(1).body();
      assertThat(command.words()).containsExactly("sh", "-c", "exit 0");
    }
  }

  @Test
  void aPlanRunsAsAModuleWithItsOwnSettings() throws IOException {
    Plan plan = ini(INI);
    Soak brief = plan.option(Soak.class).orElseThrow().duration(Duration.ofMillis(500));

    assertThat(Soak.run(brief.applyTo(plan)).result().step("hello").count()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "min_runtime=2, min_runtime=soon, :10: min_runtime is a number",
    "min_runtime=2, min_runtim=2, Did you mean 'min_runtime'?",
    "TT)), TT), :8: The condition needs a closing bracket",
    "mod_name=sh, '', :6: This 'cmd_line' belongs to no module",
  })
  void aMistakeIsNamedWithItsLine(String right, String wrong, String message) {
    assertThatThrownBy(() -> ini(INI.replace(right + "\n", wrong + "\n")))
        .hasMessageContaining(message);
  }

  @Test
  void theManualsPlanIsReadAndKeepsNoLogin() throws IOException {
    Files.writeString(
        folder.resolve("Checkout.java"),
        "public class Checkout implements dev.proofload.Scenario { public void run(dev.proofload.User u) {} }");
    String yaml =
        Guides.blocks("soak.md", "yaml").getFirst().replace("jmx://", "jmx://ann:hun/ter2@");
    Path file = Files.writeString(folder.resolve("soak.yaml"), yaml);
    Plan plan = PlanFile.at(file).settings(Map.of("base", "http://127.0.0.1:1")).read();

    assertThat(setup(plan).runnable()).containsExactly("browse", "orders");
    assertThat(setup(plan).duration()).isEqualTo(Duration.ofHours(15));
    assertThat(setup(plan).probes()).contains("jmx://localhost:9010");
    assertThat(plan.source() + RunKind.of(plan)).doesNotContain("ter2");
  }
}
