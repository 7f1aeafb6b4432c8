package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.passing;
import static dev.proofload.http.HttpRuns.plan;
import static dev.proofload.http.HttpRuns.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.Threads;
import dev.proofload.testkit.Certificates;
import dev.proofload.testkit.Nginx;
import dev.proofload.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class NginxTest {
  private static final String OK = "location / { return 200 'ok'; }";

  @ParameterizedTest
  @EnumSource
  void countEqualsTheServersOwn(Threads threads) {
    try (Nginx nginx = Nginx.start()) {
      Result result =
          plan(8, 100, user -> Http.of(user, nginx.url()).get("/items/{id}", user.id()).send())
              .threads(threads)
              .run();

      result.assertPassed();
      assertThat(result.step("GET /items/{id}").count()).isEqualTo(800).isEqualTo(nginx.requests());
      assertThat(nginx.connections()).isEqualTo(8);
      assertThat(result.counters()).containsEntry("http.status.200", 800L);
    }
  }

  @Test
  void bytesEqualTheServersOwn() throws Exception {
    try (Nginx nginx = Nginx.start("location / { return 200 '$request_length'; }")) {
      Result result =
          passing(
              nginx.url(),
              http -> {
                Request request = http.get("/");
                assertThat(request.send().text()).isEqualTo(request.send().text());
              });
      long each = Long.parseLong(send(nginx.url(), DEFAULTS, http -> http.get("/")).text());
      assertThat(result.counters()).containsEntry("bytes.sent", 2 * each);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ssl", "http2", "ssl http2"})
  void connectionsThatTheServerRetiresCauseNoErrors(String listen) {
    try (Nginx nginx = Nginx.start(listen, "keepalive_requests 10;" + OK)) {
      Result result =
          plan(2, 50, user -> Http.of(user, nginx.url()).post("/").body("x").send())
              .using(options(nginx, listen))
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.total().count()).isEqualTo(100).isEqualTo(nginx.requests());
      assertThat(nginx.connections()).isEqualTo(10);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"http2", "ssl http2"})
  void http2CarriesRequestsAtOnceOnOneConnection(String listen) {
    try (Nginx nginx = Nginx.start(listen, "location / { return 200 '$server_protocol $uri'; }")) {
      passing(
          nginx.url(),
          options(nginx, listen),
          http ->
              assertThat(http.all(http.get("/a"), http.get("/b"), http.get("/c")))
                  .map(Response::text)
                  .containsExactly("HTTP/2.0 /a", "HTTP/2.0 /b", "HTTP/2.0 /c"));
      assertThat(nginx.connections()).isEqualTo(1);
    }
  }

  @Test
  void http2RequestsBeyondAGoAwayGoOnANewConnection() {
    try (Nginx nginx = Nginx.start("http2", "keepalive_requests 7;" + OK)) {
      Result result =
          plan(
                  1,
                  10,
                  user -> {
                    Http http = Http.of(user, nginx.url());
                    http.all(IntStream.range(0, 5).mapToObj(i -> http.post("/")).toList());
                  })
              .using(DEFAULTS.http2(true))
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.total().count()).isEqualTo(50).isEqualTo(nginx.requests());
    }
  }

  @Test
  void http2FallsBackWhenTheServerDoesNotOfferIt() {
    try (Nginx nginx = Nginx.start("ssl", OK)) {
      HttpOptions options = options(nginx, "ssl http2");
      assertThat(send(nginx.url(), options, http -> http.get("/")).protocol())
          .isEqualTo("HTTP/1.1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ssl", "ssl http2"})
  void aLargeFileGoesUpAndComesBack(String listen, @TempDir Path folder) throws Exception {
    byte[] content = new byte[6_000_000];
    new Random(1).nextBytes(content);
    Path file = Files.write(folder.resolve("big"), content);
    try (Nginx nginx = Nginx.start(listen, "dav_methods PUT; client_max_body_size 0;")) {
      passing(
          nginx.url(),
          options(nginx, listen),
          http -> {
            http.put("/big").body(file).expect(201).send();
            assertThat(http.head("/big").send().bytes()).isEmpty();
            assertThat(http.get("/big").send().bytes()).isEqualTo(content);
          });
      assertThat(nginx.connections()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "http2"})
  void anUploadThatIsRefusedEarlyDoesNotSpoilTheNextRequest(String listen) {
    try (Nginx nginx = Nginx.start(listen, "client_max_body_size 1k;" + OK)) {
      passing(
          nginx.url(),
          options(nginx, listen),
          http -> {
            http.post("/").body(new byte[20_000_000]).expect(413).send();
            assertThat(http.get("/").send().text()).isEqualTo("ok");
          });
    }
  }

  @Test
  void gzipIsAskedForAndRead() {
    String text = "again and ".repeat(200);
    try (Nginx nginx =
        Nginx.start("gzip on; gzip_types text/plain; location / { return 200 '" + text + "'; }")) {
      Response response = send(nginx.url(), DEFAULTS.compressed(), http -> http.get("/"));

      assertThat(response.text()).isEqualTo(text);
      assertThat(response.size()).isLessThan(200);
    }
  }

  @Test
  void certificatesAreCheckedAndSniIsSent() {
    try (Nginx nginx = Nginx.start("ssl", "location / { return 200 '$ssl_server_name'; }")) {
      HttpOptions trusting = options(nginx, "ssl").addresses(DnsCacheTest.everyNameIs("127.0.0.1"));
      String named = "https://localhost:" + nginx.port();
      String misnamed = "https://other.test:" + nginx.port();

      assertThat(send(named, trusting, http -> http.get("/")).text()).isEqualTo("localhost");
      assertThat(send(misnamed, trusting.insecure(true), http -> http.get("/")).text())
          .isEqualTo("other.test");
      for (Result result :
          new Result[] {
            once(nginx.url(), http -> http.get("/").send()),
            once(misnamed, trusting, http -> http.get("/").send())
          }) {
        assertThat(error(result).kind()).isEqualTo("bad certificate");
        assertThat(error(result).sample()).contains("--cacert", "-k");
      }
    }
  }

  @Test
  void aClientCertificateIsShown() {
    String verify = "ssl_client_certificate ca.pem; ssl_verify_client on;";
    try (Nginx nginx = Nginx.start("ssl", verify + "location / { return 200 $ssl_client_s_dn; }")) {
      Certificates files = nginx.certificates();
      HttpOptions options = options(nginx, "ssl");
      HttpOptions identified = options.cert(files.clientCert(), files.clientKey());

      assertThat(send(nginx.url(), identified, http -> http.get("/")).text())
          .isEqualTo("CN=client");
      assertThat(error(once(nginx.url(), options, http -> http.get("/").send())).kind())
          .isEqualTo("HTTP 400");
    }
  }

  @Test
  void unusableTlsFilesAreRefusedBeforeAnyLoad(@TempDir Path folder) throws Exception {
    Certificates files = Certificates.create(folder);
    Path both = folder.resolve("both.pem");
    Files.writeString(
        both,
        "\ufeff"
            + Files.readString(files.clientKey()).replace("\n", "  \r\n")
            + Files.readString(files.clientCert()));
    DEFAULTS.cert(both, both);

    assertThatThrownBy(() -> DEFAULTS.cacert(folder.resolve("none.pem")))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("no such file");
    assertThatThrownBy(() -> DEFAULTS.cacert(files.clientKey()))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("holds no certificate");
    assertThatThrownBy(() -> DEFAULTS.cert(files.clientCert(), files.clientCert()))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("holds no key");
    assertThatThrownBy(() -> DEFAULTS.cert(files.clientKey(), files.clientKey()))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("holds no certificate");
    assertThatThrownBy(() -> DEFAULTS.cert(files.clientCert(), files.serverKey()))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("is not the key of");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rsa:2048", "ec -pkeyopt ec_paramgen_curve:P-384"})
  void aClientKeyMayBeInOpenSslsOlderForm(String kind, @TempDir Path folder) {
    openssl(folder, "req -x509 -nodes -subj /CN=old -keyout new.key -out old.pem -newkey " + kind);
    openssl(folder, "pkey -traditional -in new.key -out old.key");
    openssl(folder, "pkey -traditional -in new.key -out locked.key -aes128 -passout pass:open");
    Path cert = folder.resolve("old.pem");
    String verify = "ssl_verify_client optional_no_ca;";
    try (Nginx nginx = Nginx.start("ssl", verify + "location / { return 200 $ssl_client_s_dn; }")) {
      HttpOptions options = options(nginx, "ssl").cert(cert, folder.resolve("old.key"));

      assertThat(send(nginx.url(), options, http -> http.get("/")).text()).isEqualTo("CN=old");
    }
    assertThatThrownBy(() -> DEFAULTS.cert(cert, folder.resolve("locked.key")))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("openssl pkcs8");
  }

  @Test
  void aClientKeyMayBeEncrypted(@TempDir Path folder) {
    String verify = "ssl_client_certificate ca.pem; ssl_verify_client on;";
    try (Nginx nginx = Nginx.start("ssl", verify + "location / { return 200 $ssl_client_s_dn; }")) {
      Path cert = nginx.certificates().clientCert();
      Path key = folder.resolve("locked.key");
      openssl(
          folder,
          "pkey -aes256 -passout pass:sesame -out locked.key -in "
              + nginx.certificates().clientKey());
      HttpOptions options = options(nginx, "ssl").cert(cert, key, "sesame");

      assertThat(send(nginx.url(), options, http -> http.get("/")).text()).isEqualTo("CN=client");
      assertThat(options.route.toString()).doesNotContain("sesame");
      assertThatThrownBy(() -> DEFAULTS.cert(cert, key))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("--pass");
      assertThatThrownBy(() -> DEFAULTS.cert(cert, key, "barley"))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("does not open")
          .hasMessageNotContaining("barley");
    }
  }

  @Test
  void aRenewedCertificateIsUsedByTheNextRun(@TempDir Path folder) throws Exception {
    String verify = "ssl_verify_client optional_no_ca;";
    try (Nginx nginx = Nginx.start("ssl", verify + "location / { return 200 $ssl_client_s_dn; }")) {
      for (String subject : List.of("CN=old", "CN=new")) {
        openssl(
            folder, "req -x509 -nodes -keyout a.key -out a.pem -newkey rsa:2048 -subj /" + subject);
        HttpOptions options =
            options(nginx, "ssl").cert(folder.resolve("a.pem"), folder.resolve("a.key"));
        assertThat(send(nginx.url(), options, http -> http.get("/")).text()).isEqualTo(subject);
      }
      Path trusted = Files.copy(nginx.certificates().ca(), folder.resolve("trusted.pem"));
      passing(nginx.url(), DEFAULTS.cacert(trusted), http -> http.get("/").send());
      Files.write(trusted, Files.readAllBytes(folder.resolve("a.pem")));
      assertThat(
              error(once(nginx.url(), DEFAULTS.cacert(trusted), http -> http.get("/").send()))
                  .kind())
          .isEqualTo("bad certificate");
    }
  }

  private static void openssl(Path folder, String arguments) {
    List<String> command = new ArrayList<>(List.of(arguments.split(" ", -1)));
    command.addFirst(Programs.require("openssl").toString());
    Programs.run(folder, command);
  }

  @Test
  void eachIterationCanHaveANewConnectionAndAFullHandshake() {
    String resumed = "ssl_session_cache builtin; location / { return 200 $ssl_session_reused; }";
    try (Nginx nginx = Nginx.start("ssl", resumed)) {
      Result result =
          plan(
                  1,
                  5,
                  user -> {
                    Request request = Http.of(user, nginx.url()).get("/");
                    request.check("full handshake", response -> response.text().equals("."));
                    request.send();
                    request.send();
                  })
              .using(options(nginx, "ssl").newConnectionPerIteration(true))
              .run();

      assertThat(result.errors()).isEmpty();
      assertThat(nginx.connections()).isEqualTo(5);
      assertThat(result.timers())
          .map(timer -> timer.name() + " " + timer.count())
          .containsExactlyInAnyOrder("http.connect 5", "http.tls 5", "http.first_byte 10");
    }
  }

  @Test
  void aRedirectLeadsToTlsAndAStreamKeepsToHttp1() throws Exception {
    String events = "default_type text/event-stream; return 200 'data: $server_protocol\\n\\n';";
    try (Nginx nginx = Nginx.start("ssl http2", events);
        ScriptedServer plain =
            ScriptedServer.answering(
                r -> ScriptedServer.reply(301, "Location: " + nginx.url(), ""))) {
      Result result =
          passing(
              plain.url(),
              options(nginx, "ssl http2"),
              http -> {
                Events stream = http.get("/").events();
                assertThat(stream.receive("event").data()).isEqualTo("HTTP/1.1");
                assertThat(stream.next()).isEmpty();
              });
      assertThat(result.step("GET /").latencyMs().min()).isPositive();
    }
  }

  @Test
  void theWrongSchemeIsNamed() {
    try (Nginx nginx = Nginx.start()) {
      String tls = nginx.url().replace("http:", "https:");
      assertThat(error(once(tls, http -> http.get("/").send())).kind()).isEqualTo("TLS error");
      assertThat(
              error(once(nginx.url(), DEFAULTS.http2(true), http -> http.get("/").send())).kind())
          .isEqualTo("bad reply");
    }
  }

  private static HttpOptions options(Nginx nginx, String listen) {
    HttpOptions options = DEFAULTS.http2(listen.contains("http2"));
    return listen.contains("ssl") ? options.cacert(nginx.certificates().ca()) : options;
  }
}
