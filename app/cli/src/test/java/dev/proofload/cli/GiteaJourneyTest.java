package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What {@link JourneyTest} checks, on an application that we did not write. */
@EnabledIfSystemProperty(
    named = "gitea",
    matches = "true",
    disabledReason =
        "It needs Gitea, and runs with -Dgitea=true: see docs/internals/architecture.md")
@Timeout(300)
class GiteaJourneyTest {
  private static final String ISSUES = "/repos/ann/demo/issues";
  private static final String WHOLE_JOURNEY = "Frayed rope, closed: comment change_title close";

  private static Gitea gitea;
  private static RecordedJourney journey;

  @BeforeAll
  @Timeout(300)
  static void record(@TempDir Path folder) throws Exception {
    gitea = new Gitea();
    journey = RecordedJourney.of(gitea.url(), folder, GiteaJourneyTest::visit);
    assertThat(issues()).containsExactly(WHOLE_JOURNEY);
  }

  @AfterAll
  static void stop() {
    if (gitea != null) {
      gitea.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"har.yaml", "proxy.yaml"})
  void eachUserChangesOnlyItsOwnIssue(String plan) throws Exception {
    int before = issues().size();

    journey.replay(plan, Gitea.PASSWORD).assertPassed();

    assertThat(issues()).isEqualTo(Collections.nCopies(before + 2, WHOLE_JOURNEY));
  }

  @ParameterizedTest
  @ValueSource(strings = {"har.yaml", "proxy.yaml"})
  void aReplayThatIsLoggedOutFails(String plan) {
    RecordedJourney.assertFailed(
        journey.replay(plan, "wrong"), "\"step\":\"POST /user/login\",\"kind\":\"unexpected URL\"");
  }

  private static void visit(Page page) {
    page.navigate("/user/login");
    page.fill("[name=user_name]", "ann");
    page.fill("[name=password]", Gitea.PASSWORD);
    page.press("[name=password]", "Enter");
    page.waitForURL(gitea.url() + "/");

    page.navigate("/ann/demo/issues/new");
    page.fill("[name=title]", "Rope");
    page.click("#new-issue button.primary");
    page.waitForURL("**/issues/1");

    page.fill("#comment-form textarea[name=content]", "It is frayed.");
    page.click("#comment-button");
    page.waitForSelector(".comment .render-content:has-text('It is frayed.')");
    page.waitForLoadState();

    page.click("#issue-title-edit-show");
    page.fill("#issue-title-editor input", "Frayed rope");
    page.click("#issue-title-editor .primary.button");
    page.waitForSelector("#issue-title-display:has-text('Frayed rope')");
    page.waitForLoadState();

    page.click("#status-button");
    page.waitForSelector("#status-button[value=reopen]");
    page.waitForLoadState();
  }

  /** Each issue's title, state and history, by Gitea's own account. */
  private static List<String> issues() throws Exception {
    List<String> issues = new ArrayList<>();
    for (JsonNode issue : gitea.get(ISSUES + "?state=all")) {
      List<String> events = new ArrayList<>();
      gitea
          .get(ISSUES + "/" + issue.get("number") + "/timeline")
          .forEach(event -> events.add(event.get("type").asString()));
      issues.add(
          "%s, %s: %s"
              .formatted(
                  issue.get("title").asString(),
                  issue.get("state").asString(),
                  String.join(" ", events)));
    }
    return issues;
  }
}
