package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.proofload.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A replay of what Chromium did must do the same to records of its own, by the server's log. */
class JourneyTest {
  @AutoClose private static NotesSite site;
  private static RecordedJourney journey;

  @BeforeAll
  @Timeout(300)
  static void record(@TempDir Path folder) throws Exception {
    site = new NotesSite();
    journey = RecordedJourney.of(site.url(), folder, JourneyTest::visit);
    assertThat(site.takeChanges()).containsExactly(changesTo("1"));
  }

  @BeforeEach
  void reset() {
    site.forgetSessions(false);
    site.takeChanges();
  }

  @ParameterizedTest
  @ValueSource(strings = {"har.yaml", "proxy.yaml"})
  void eachUserChangesOnlyItsOwnNote(String plan) {
    journey.replay(plan, NotesSite.PASSWORD).assertPassed();

    assertThat(site.takeChanges())
        .hasSize(2)
        .allSatisfy(
            changes ->
                assertThat(changes)
                    .isEqualTo(changesTo(changes.getFirst().replace("create ", ""))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"har.yaml", "proxy.yaml"})
  void aRefusedLoginFailsAtTheLogin(String plan) {
    assertFails(journey.replay(plan, "wrong"), "URL is " + site.url() + "/login, not /home");
  }

  @ParameterizedTest
  @ValueSource(strings = {"har.yaml", "proxy.yaml"})
  void aLostSessionFailsAtTheNextStep(String plan) {
    site.forgetSessions(true);

    assertFails(journey.replay(plan, NotesSite.PASSWORD), "/login, not /notes");
  }

  private static void assertFails(Result result, String cause) {
    RecordedJourney.assertFailed(result, cause);
    assertThat(site.takeChanges()).isEmpty();
  }

  private static List<String> changesTo(String note) {
    return List.of("create " + note, "edit " + note, "delete " + note);
  }

  private static void visit(Page page) {
    page.navigate("/login");
    page.fill("[name=user]", "ann");
    page.fill("[name=password]", NotesSite.PASSWORD);
    page.click("button");
    page.waitForURL("**/home");
    page.fill("#text", "Rope");
    page.click("#create");
    page.click("#go");
    page.fill("[name=text]", "Frayed rope");
    page.waitForResponse("**/notes/1", () -> page.click("#save"));
    page.click("#delete");
    page.waitForURL("**/home");
  }
}
