package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A link to a new record leads each user to its own. */
class LinkValuesTest {
  private static final String FORM = "application/x-www-form-urlencoded";

  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"redirect": "/ann/issues/%s"}                        | 1     | 2
          {"redirect": "\\/ann\\/issues\\/%s"}                  | 1     | 2
          {"parent": "/ann/issues/9", "url": "/ann/issues/%s"}  | 1     | 2
          {"redirect": "/ann/issues/%s"}                        | rope  | twine
          {"redirect": "\\/ann\\/issues\\/%s"}                  | rope  | twine
          """)
  void whetherItIsPostedOrRequested(String reply, String recorded, String fresh)
      throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /ann/issues/new")
            .json(reply.formatted(recorded))
            .send("POST /go")
            .body(FORM, "to=%2Fann%2Fissues%2F" + recorded)
            .send("GET /ann/issues/" + recorded)
            .send("POST /ann/issues/" + recorded + "/close")
            .body("application/json", "{\"back\":\"/ann/issues/" + recorded + "/log?page=1\"}");
    server.on("POST /ann/issues/new", 200, reply.formatted(fresh));

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.lines())
        .endsWith("GET /ann/issues/" + fresh, "POST /ann/issues/" + fresh + "/close");
    assertThat(server.seen)
        .extracting(StubServer.Seen::body)
        .contains(
            "to=%2Fann%2Fissues%2F" + fresh, "{\"back\":\"/ann/issues/" + fresh + "/log?page=1\"}");
  }

  @Test
  void fromAHiddenFieldAndFromAQueryWithEscapes() throws IOException {
    String page = "<input type=hidden name=back value='/orders/%s#top'>";
    String json = "{\"next\":\"/show?tab=a\\u0026cart_id=%s\"}";
    HarBuilder har =
        new HarBuilder()
            .send("GET /")
            .reply(200, "text/html", page.formatted(1))
            .send("POST /carts")
            .body(FORM, "back=%2Forders%2F1%23top")
            .json(json.formatted(3))
            .send("GET /show?tab=a&cart_id=3");
    server.on("GET /", 200, page.formatted(2)).on("POST /carts", 200, json.formatted(4));

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.seen.get(1).body()).isEqualTo("back=%2Forders%2F2%23top");
    assertThat(server.lines()).endsWith("GET /show?tab=a&cart_id=4");
  }

  @Test
  void aReplyThatTheBrowserLostIsTakenToHoldTheLinkThatCameNext() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /ann/issues/new")
            .json("")
            .send("POST /go")
            .body(FORM, "to=%2Fann%2Fissues%2F1")
            .send("POST /ann/issues/1/close");
    ImportedPlan plan = ImportedPlan.har(har, folder);

    plan.replay(server.on("POST /ann/issues/new", 200, "{\"redirect\":\"/ann/issues/2\"}"));
    server.on("POST /ann/issues/new", 200, "{\"ok\":true}");
    assertThatThrownBy(() -> plan.replay(server)).hasMessageContaining("cannot save issue_id");

    assertThat(server.lines())
        .containsExactly(
            "POST /ann/issues/new", "POST /go", "POST /ann/issues/2/close", "POST /ann/issues/new");
    assertThat(server.seen.get(1).body()).isEqualTo("to=%2Fann%2Fissues%2F2");
    assertThat(plan.summary()).contains("lacks the reply to request 1");
  }

  @Test
  void fromTheSecondOfTwoRedirects() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /orders")
            .reply(303, "", "", "Location: /wait")
            .send("GET /wait")
            .reply(303, "", "", "Location: /orders/1")
            .send("GET /orders/1")
            .send("DELETE /orders/1");
    server
        .on("POST /orders", 303, "", "Location: /wait")
        .on("GET /wait", 303, "", "Location: /orders/2");

    ImportedPlan.har(har, folder).replay(server);

    assertThat(server.lines())
        .containsExactly("POST /orders", "GET /wait", "GET /orders/2", "DELETE /orders/2");
  }
}
