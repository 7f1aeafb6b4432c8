package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets under names that say nothing. In each command, the secret holds {@code Zq7}. */
class SecretLeaksTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/a -H 'X-Client: Zq7b81c0d4e6f2a9375bd10'",
        "'/a?k=Zq7b81c0d4e6f2a9375bd10'",
        "/services/T01/B02/Zq7bXw1cKd4eTf2aMn75bdPq",
        "/a --json '{\"db\":\"postgres://app:Zq7@db/shop\"}'",
        "/a --json '[{\"name\":\"password\",\"value\":\"Zq7\"}]'",
        "/a --json '{\"credentials\":{\"u\":\"ann\",\"p\":\"Zq7\"}}'",
        "/a --json '{\"pem\":\"-----BEGIN EC PRIVATE KEY-----\\nZq7\"}'",
        "/a -H 'Content-Type: text/xml' -d '<a><db password=\"Zq7\"/> </a>'",
        "/a -H 'Content-Type: text/xml' -d '<param name=\"password\">Zq7</param>'",
        "/a -d 'benutzer=ann&kennwort=Zq7'",
        "'/back?code=Zq7&state=a'",
        "'/auth/callback?code=Zq7'",
        "/a -d 'grant_type=authorization_code&code=Zq7'",
        "/a --json '{\"code\":\"Zq7\",\"redirectUri\":\"/\"}'",
        "/a -e 'https://shop.test/back?code=Zq7&state=a'",
        "'/a?ticket=ST-1-Zq7'",
        "/a -d 'password=Zq7abc&x=Zq7abc'",
        "/sign-in -d '_csrf=a&u=ann&p=Zq7'"
      })
  void noneIsWritten(String request) throws IOException {
    ImportedPlan plan = ImportedPlan.curl("curl https://shop.test" + request, folder);

    assertThat(plan.text() + plan.summary()).doesNotContain("Zq7").contains("${env.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"admin", "1234", "admin123", "administrator"})
  void aPoorPasswordIsReplacedOnlyWhereItIsThePassword(String word) throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("POST /join")
            .body(
                "application/x-www-form-urlencoded",
                "user=W&password=W&confirm=W".replace("W", word))
            .send("PUT /people/" + word)
            .body("application/json", "{\"role\":\"" + word + "\"}");

    try (StubServer server = new StubServer()) {
      ImportedPlan.har(har, folder).replay(server, "PASSWORD=other");

      assertThat(server.seen)
          .extracting(seen -> seen.line() + " " + seen.body())
          .containsExactly(
              "POST /join user=W&password=other&confirm=other".replace("W", word),
              "PUT /people/W {\"role\":\"W\"}".replace("W", word));
    }
  }

  @Test
  void aShortCodeThatARedirectSuppliesIsSavedAndReused() throws IOException {
    HarBuilder har =
        new HarBuilder()
            .send("GET /authorize")
            .reply(302, "", "", "Location: /back?code=Zq7")
            .send("GET /back?code=Zq7")
            .send("POST /token")
            .body("application/x-www-form-urlencoded", "grant_type=authorization_code&code=Zq7");

    try (StubServer server =
        new StubServer().on("GET /authorize", 302, "", "Location: /back?code=new")) {
      ImportedPlan plan = ImportedPlan.har(har, folder);
      plan.replay(server);

      assertThat(plan.text()).doesNotContain("Zq7");
      assertThat(server.seen.getLast().body()).isEqualTo("grant_type=authorization_code&code=new");
    }
  }

  @Test
  void aCountrysOrACouponsCodeIsNoSecret() throws IOException {
    ImportedPlan plan =
        ImportedPlan.curl("curl 'https://shop.test/a?code=US' -d 'code=SALE&state=CA'", folder);

    assertThat(plan.text()).doesNotContain("${env.");
  }

  @Test
  void idsTracesAndWhatKeepsChangingAreNoSecrets() throws IOException {
    HarBuilder har = new HarBuilder();
    for (int i = 0; i < 4; i++) {
      har.send(
              "POST /items/507f1f77bcf86cd799439011/Apple-iPhone-15-Pro-256GB?r="
                  + i
                  + "b81c0d4e6f2a9375bd10ff",
              "traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01",
              "X-Request-Id: 9b81c0d4e6f2a9375bd10ff")
          .body("application/json", "{\"cart\":\"3f2b8c1e-9d4a-4c6b-8e7f-1a2b3c4d5e6f\"}");
    }

    assertThat(ImportedPlan.har(har, folder).text()).doesNotContain("${env.");
  }

  @Test
  void neitherACopyOfTheLastOfManyNorALinkThatIsLeftOutIsWritten() throws IOException {
    HarBuilder har = new HarBuilder().send("GET /reset/Zq7b81c0d4").reply(0, "", "");
    for (int i = 0; i < 300; i++) {
      har.send("POST /a?password=Zq7+and+" + i).body("text/plain", "It is Zq7 and " + i + ".");
    }

    assertThat(ImportedPlan.har(har, folder).text()).doesNotContain("Zq7").contains("/reset/…");
  }
}
