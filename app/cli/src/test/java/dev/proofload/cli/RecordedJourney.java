package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Page;
import dev.proofload.Load;
import dev.proofload.Result;
import dev.proofload.plan.PlanFile;
import dev.proofload.store.Json;
import dev.proofload.testkit.Chromium;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** One visit in Chromium, made into two plans: har.yaml by import, and proxy.yaml by record. */
record RecordedJourney(Path folder) {
  static RecordedJourney of(String site, Path folder, Consumer<Page> visit) throws Exception {
    Path har = folder.resolve("visit.har");
    BackgroundCommand recorder =
        new BackgroundCommand(
            "record --port 0 --only",
            URI.create(site).getAuthority(),
            "--ca",
            folder.resolve("ca"),
            "--out",
            folder.resolve("proxy.yaml"));
    try (recorder;
        Chromium chromium = Chromium.start()) {
      String proxy = recorder.address("The proxy is").replace(",", "");
      Page page =
          chromium.page(
              new Browser.NewPageOptions().setBaseURL(site).setProxy(proxy).setRecordHarPath(har));
      visit.accept(page);
      page.context().close();
    }
    CommandOutcome imported =
        CommandOutcome.of("import har", har, "--out", folder.resolve("har.yaml"));
    assertThat(recorder.outcome().status()).as("%s", recorder.outcome()).isZero();
    assertThat(imported.status()).as("%s", imported).isZero();
    return new RecordedJourney(folder);
  }

  /** Asserts that a replay failed, with an error that says this. */
  static void assertFailed(Result result, String cause) {
    assertThatThrownBy(result::assertPassed).hasMessageContaining("2 of 2 iterations failed");
    assertThat(Json.MAPPER.writeValueAsString(result)).contains(cause);
  }

  /** Two users go through a plan as it was written, once each. */
  Result replay(String plan, String password) {
    return PlanFile.at(folder.resolve(plan))
        .environment(Map.of("PASSWORD", password))
        .read()
        .load(load -> Load.iterations(2, 1))
        .run();
  }
}
