package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step must end as it was recorded, unless the recording was logged out or throttled. */
class StepExpectationsTest {
  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();

  @Test
  void aRedirectMayLeadToAnotherIdButNotToAnotherPage() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /cart")
            .reply(303, "", "", "Location: /orders/1")
            .send("GET /orders/1");
    ImportedPlan plan = ImportedPlan.har(har, folder);

    plan.replay(server.on("POST /cart", 303, "", "Location: /orders/2"));
    assertFails(plan, server.on("POST /cart", 303, "", "Location: /user/login"), "unexpected URL");
  }

  @Test
  void aDeleteThatItsClientFollowedWithAGetIsNotRepeatedAtTheNewAddress() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("DELETE /items/a")
            .reply(302, "", "", "Location: /items")
            .send("GET /items");

    ImportedPlan.har(har, folder)
        .replay(
            server.on("DELETE /items/a", 302, "", "Location: /items").on("DELETE /items", 500, ""));
  }

  @Test
  void aPageMustNotRedirectToTheLogin() throws IOException {
    ImportedPlan plan = ImportedPlan.har(new HarBuilder().send("GET /account"), folder);

    plan.replay(server);
    assertFails(plan, server.on("GET /account", 302, "", "Location: /login"), "unexpected URL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"OTHER/s/%s", "/receipts/%s?new"})
  void aRedirectThatIsNotFollowedMustLeadWhereItDid(String link) throws IOException {
    String to = link.replace("OTHER", server.url());
    HarBuilder har =
        new HarBuilder().send("POST /pay").reply(303, "", "", "Location: " + to.formatted(1));
    ImportedPlan plan = ImportedPlan.har(har, folder);

    plan.replay(server.on("POST /pay", 303, "", "Location: " + to.formatted(2)));
    assertFails(plan, server.on("POST /pay", 303, "", "Location: /login"), "redirected_to");
    assertFails(plan, server.on("POST /pay", 200, ""), "200");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 407, 408, 429})
  void aTemporaryRefusalIsNotExpected(int status) throws IOException {
    ImportedPlan plan =
        ImportedPlan.har(new HarBuilder().send("GET /me").reply(status, "", ""), folder);

    assertThat(plan.summary()).contains(status + " in request 1. In a run, that is a failure");
    plan.replay(server);
    assertFails(plan, server.on("GET /me", status, ""), "" + status);
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 429})
  void aRequestThatSucceededWhenRetriedIsSentOnce(int status) throws IOException {
    HarBuilder har =
        new HarBuilder().send("POST /orders").reply(status, "", "").send("POST /orders");
    ImportedPlan plan = ImportedPlan.har(har, folder);

    plan.replay(server);

    assertThat(server.lines()).containsExactly("POST /orders");
    assertThat(plan.summary()).contains("got " + status);
  }

  @Test
  void a401BeforeTheLoginAndA404AreExpectedAndSaidToBe() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("GET /me")
            .reply(401, "", "")
            .send("POST /login")
            .body("application/json", "{\"password\":\"hunter22\"}")
            .send("GET /draft")
            .reply(404, "", "");
    ImportedPlan plan = ImportedPlan.har(har, folder);

    plan.replay(server.on("GET /me", 401, "").on("GET /draft", 404, ""), "PASSWORD=p");

    assertThat(plan.summary())
        .contains("expects these errors", "401 in request 1", "404 in request 3");
  }

  private static void assertFails(ImportedPlan plan, StubServer server, String cause) {
    assertThatThrownBy(() -> plan.replay(server)).hasMessageContaining(cause);
  }
}
