package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.demo.Shop;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A setting takes effect or is refused, so that no load goes to a plan's default by mistake. */
class SettingsTest {
  @AutoClose private final Shop usual = Shop.start();
  @AutoClose private final Shop other = Shop.start();
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text.replace("USUAL", usual.url()));
  }

  private void assertRefused(CommandOutcome outcome, String... message) {
    assertThat(outcome.status()).as(outcome.toString()).isEqualTo(2);
    assertThat(outcome.err()).contains(message);
    assertThat(usual.requests() + other.requests()).isZero();
  }

  @Test
  void aPasswordWithALoneQuoteIsNotPrinted() throws IOException {
    Path plan =
        write("plan.yaml", "{base: USUAL, steps: [{post: /carts, json: {password: '${p}'}}]}");
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream before = System.err;
    CommandOutcome outcome;
    System.setErr(new PrintStream(printed, true, UTF_8));
    try {
      outcome = CommandOutcome.of("try", plan, "--set", "p=Zq\"xK77");
    } finally {
      System.setErr(before);
    }

    assertThat(outcome.status()).as(outcome.toString()).isZero();
    assertThat(printed.toString(UTF_8) + outcome).doesNotContain("xK77");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {base: USUAL, steps: [get: /items/1]}                                  | 'base = '
          {settings: {base: USUAL}, steps: [get: /items/1]}                      | ' base='
          {settings: {base: USUAL}, base: "${base}", steps: [get: /items/1]}     | 'base ='
          {settings: {a: USUAL, b: "${a}/items"}, steps: [get: "${b}/1"]}        | a=
          {base: USUAL, settings: {u: USUAL}, steps: [{get: /items/1, query: {url: "${u}"}}]} | base=
          """)
  void aSettingMovesTheLoad(String plan, String setting) throws IOException {
    CommandOutcome outcome =
        CommandOutcome.of("try", write("plan.yaml", plan), "--set", setting + other.url());

    assertThat(outcome.status()).as(outcome.toString()).isZero();
    assertThat(other.requests()).isOne();
    assertThat(usual.requests()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {base: USUAL, steps: [get: /items/1]}                            | Base | Did you mean 'base'?
          {base: USUAL, steps: [get: /items/1]}                            | host | in use: base.
          {steps: [get: USUAL/items/1]}                                    | base | uses no settings
          {base: "${base}", steps: [get: USUAL/items/1]}                   | base | uses no settings
          {settings: {url: USUAL}, base: "${url}", steps: [get: /items/1]} | base | in use: url.
          {settings: {old: x}, base: USUAL, steps: [get: /items/1]}        | old  | in use: base.
          {base: USUAL, modules: {a: {steps: [get: /items/1]}}}            | BASE | Did you mean 'base'?
          """)
  void aSettingThatAPlanDoesNotUseIsRefused(String plan, String name, String advice)
      throws IOException {
    CommandOutcome outcome =
        CommandOutcome.of("try", write("plan.yaml", plan), "--set", name + "=" + other.url());

    assertRefused(outcome, "reads the setting '" + name + "'", advice);
  }

  private Path scenario() throws IOException {
    return write(
        "Buy.java",
        """
        public class Buy implements dev.proofload.Scenario {
          public void run(dev.proofload.User user) {
            dev.proofload.http.Http.of(user, user.setting("shop", "USUAL")).get("/items/1").send();
          }
        }
        """);
  }

  @Test
  void aJavaStepMayReadASetting() throws IOException {
    scenario();
    Path plan = write("plan.yaml", "steps: [java: Buy.java]");

    assertRefused(CommandOutcome.of("try --set Shop=" + other.url(), plan), "Did you mean 'shop'?");
    assertThat(CommandOutcome.of("try --set shop=" + other.url(), plan).status()).isZero();
    assertThat(other.requests()).isOne();
  }

  @Test
  void aUrlAScenarioAndAListOfModulesRefuseWhatTheyDoNotRead() throws IOException {
    Path scenario = scenario();
    write("plan.yaml", "{base: USUAL, steps: [get: /items/1]}");
    Path modules = write("soak.ini", "mod_name=Buy.java\n\nmod_name=plan.yaml\n");
    String set = "try --set shop=" + other.url() + " --set ";

    assertRefused(CommandOutcome.of("try --set base=" + other.url(), usual.url()), "no settings");
    assertRefused(CommandOutcome.of(set + "base=" + other.url(), scenario), "setting 'base'");
    assertRefused(CommandOutcome.of(set + "Base=" + other.url(), modules), "Did you mean 'base'?");
    assertThat(CommandOutcome.of(set + "base=" + other.url(), modules).status()).isZero();
    assertThat(usual.requests()).isZero();
  }

  @Test
  void anImportWithTwoHostsNeedsEachSetOrConfirmed() throws IOException {
    try (Shop api = Shop.start()) {
      Path plan = folder.resolve("plan.yaml");
      Path curl = write("curl.txt", "curl USUAL/items/1\ncurl " + api.url() + "/items/2\n");
      CommandOutcome.of("import curl", curl, "--out", plan);
      String host = "host_" + api.url().replaceFirst(".*:", "");
      String moved = "try --set base=" + other.url();

      assertRefused(
          CommandOutcome.of(moved, plan), "plan.yaml:", api.url(), "--set " + host + "=URL");
      assertRefused(
          CommandOutcome.of("try --set " + host + "=" + other.url(), plan), "--set base=URL");
      assertThat(api.requests()).isZero();

      assertThat(CommandOutcome.of(moved + " --set " + host + "=" + api.url(), plan).status())
          .isZero();
      assertThat(api.requests()).isOne();
      assertThat(other.requests()).isOne();
      assertThat(usual.requests()).isZero();
      assertThat(CommandOutcome.of("try", plan).status()).isZero();
    }
  }

  @Test
  void aTryFindsTheMistakeInARareBranchOfAPlan() throws IOException {
    Path plan =
        write(
            "plan.yaml",
            """
            base: USUAL
            mix:
              browse: {weight: 999, steps: [get: /items/1]}
              rare:
                weight: 1
                mix:
                  good: {weight: 999, steps: [get: /items/2]}
                  bad: {weight: 1, steps: [{get: /items/3, expect: {status: 201}}]}
            """);

    CommandOutcome outcome = CommandOutcome.of("try", plan);

    assertThat(outcome.status()).as(outcome.toString()).isOne();
    assertThat(usual.requests()).isEqualTo(3);
  }
}
