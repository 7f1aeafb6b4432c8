package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.demo.Shop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
  @AutoClose private static final Shop SHOP = Shop.start();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          run URL --user-s 5                 | Did you mean '--users'?
          run URL --users many               | 'many' is not a whole number
          run URL --users 0                  | Give more than 0
          run URL --users -1                 | Give 0 or more
          run URL --rate NaN                 | cannot be NaN
          run URL --duration 10              | --duration: '10' is not a time
          run URL --think 3s..1s             | runs backwards
          run URL --rate 5 --iterations 2    | Give --duration with --rate
          run URL --rate 5 --pace 1s         | Use one of them
          run URL --poisson                  | Add --rate
          run URL --scale 0                  | above 0
          run URL --repeat 0                 | from 1 to 1000
          run URL --require p99              | Cannot read the rule
          run URL --require p99 < 1s         | Put quotes around
          run URL --set base                 | NAME=VALUE
          run URL --threads green            | --threads
          run URL --feed a=none.csv          | no such file
          run URL --feed a=none.csv:twice    | no order 'twice'
          run URL -H no-colon                | 'Name: value'
          run URL -d @none.json              | no such file
          run URL --cacert none.pem          | none.pem
          run URL --key none.pem             | --cert
          run URL --class a.B                | two things to run
          run ftp://127.0.0.1/               | http://
          run http://                        | is not a host
          run 127.0.0.1:1                    | starts with http://
          run None.java                      | no such file
          run None.java -X PUT               | only for a URL
          run --class a.B                    | --classpath
          run --class a.B -cp none.jar       | no such file
          run                                | nothing to run
          rnu                                | Did you mean 'run'?
          """)
  void getsOneLineAndSendsNothing(String command, String message) {
    CommandOutcome outcome =
        CommandOutcome.of(command.replace("URL", SHOP.url()), "--out", folder.resolve("run"));
    assertThat(outcome.err()).startsWith("proofload: ").contains(message).hasLineCount(1);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(folder).isEmptyDirectory();
    assertThat(SHOP.requests()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run ann:SECRET@localhost/?token=SECRET",
        "http://ann:SECRET@localhost/?api_key=SECRET",
        "run plan.yaml -H X-Key: SECRET",
        "run plan.yaml --set SECRET"
      })
  void aMistypedCommandIsQuotedWithoutItsSecret(String words) {
    CommandOutcome outcome = CommandOutcome.of(words);

    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).doesNotContain("SECRET");
  }

  @Test
  void aPlansBrokenLineIsQuotedWithoutItsSecret() throws IOException {
    Path plan = folder.resolve("plan.yaml");
    Files.writeString(plan, "auth: {basic: {user: ann, password: SECRET: x}}\n");

    assertThat(CommandOutcome.of("run", plan).err()).contains("user: ann").doesNotContain("SECRET");
  }

  @Test
  void aFolderInUseIsLeftAlone() throws IOException {
    Path kept = Files.writeString(folder.resolve("run.json"), "mine");
    CommandOutcome outcome = CommandOutcome.of("run", SHOP.url(), "--out", folder);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("never overwrites");
    assertThat(kept).hasContent("mine");
    assertThat(CommandOutcome.of("report", folder).err()).contains("is damaged").hasLineCount(1);
  }

  @Test
  void aMissingSettingLeavesNoFolder() {
    CommandOutcome outcome =
        CommandOutcome.of("run ../../examples/java/Ex01Checkout.java --out", folder.resolve("run"));
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("--set base=").hasLineCount(1);
    assertThat(folder).isEmptyDirectory();
  }
}
