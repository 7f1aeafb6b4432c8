package dev.proofload.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.testkit.Certificates;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Less common kinds of TLS, against OpenSSL's server, whose page describes the connection. */
class TlsTest {
  @TempDir Path folder;
  private Process server;
  private String url;
  private Certificates pem;

  @ParameterizedTest
  @CsvSource({
    "P-521, -tls1_3, TLSv1.3, 1",
    "P-521, -tls1_2, TLSv1.2, 0",
    "ed25519, -tls1_3, TLSv1.3, 1",
    "ed25519, -tls1_2, TLSv1.2, 1",
    "P-256, -tls1_2 -cipher ECDHE-ECDSA-CHACHA20-POLY1305, Cipher is ECDHE-ECDSA-CHACHA20, 0",
    "P-256, -tls1_3 -ciphersuites TLS_CHACHA20_POLY1305_SHA256, Cipher is TLS_CHACHA20, 0"
  })
  void connectsWithAtMostOneFailedHandshake(String curve, String flags, String shown, int retries)
      throws IOException {
    Result result =
        HttpRuns.passing(
            start(curve, "-www " + flags),
            trusting(),
            http -> {
              for (int i = 0; i < 3; i++) {
                assertThat(http.get("/").send().text()).contains(shown).doesNotContain("Reused");
              }
            });
    assertThat(result.counters().getOrDefault("http.retries", 0L)).isEqualTo(retries);
  }

  @ParameterizedTest
  @CsvSource({"P-521", "ed25519"})
  void showsSuchAClientCertificateAndStillChecksTheServers(String curve) throws IOException {
    start(curve, "-www -Verify 1");
    HttpOptions options = trusting().cert(pem.clientCert(), pem.clientKey());
    assertThat(HttpRuns.send(url, options, http -> http.get("/")).text()).contains("CN=client");
    assertThat(HttpRuns.error(HttpRuns.once(url, http -> http.get("/").send())).kind())
        .isEqualTo("bad certificate");
  }

  /** As a server does that wants a client certificate only for some paths. */
  @ParameterizedTest
  @CsvSource({"P-256, r", "P-256, R", "ed25519, R"})
  void renegotiatesBeforeTheReply(String curve, String command) throws IOException {
    start(curve, "-tls1_2 -state -no_resumption_on_reneg");
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              PrintStream typed = new PrintStream(server.getOutputStream(), true, UTF_8);
              await("GET / ");
              typed.print(command + "\n");
              await("write finished");
              typed.print(ScriptedServer.OK);
              typed.flush();
            });
    HttpOptions options = trusting().cert(pem.clientCert(), pem.clientKey());
    assertThat(HttpRuns.send(url, options, http -> http.get("/")).text()).isEqualTo("ok");
  }

  @Test
  void namesARenegotiationInTheMiddleOfAReply() throws IOException {
    start("P-256", "-www -tls1_2");
    assertThat(
            HttpRuns.error(HttpRuns.once(url, trusting(), http -> http.get("/reneg").send()))
                .sample())
        .contains("renegotiate");
  }

  @Test
  void namesTheCauseWhenNothingIsShared() throws IOException {
    start("P-256", "-www -tls1_2 -cipher ECDHE-ECDSA-ARIA128-GCM-SHA256");
    var error = HttpRuns.error(HttpRuns.once(url, trusting(), http -> http.get("/").send()));
    assertThat(error.kind()).isEqualTo("TLS error");
    assertThat(error.sample()).contains("accepts none of the ciphers");
  }

  @Test
  void aHandshakeThatIsRefusedAfterAnotherHasFallenBackFallsBackToo() throws IOException {
    int port = URI.create(start("ed25519", "-www -tls1_3")).getPort();
    try (ServerSocket front = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  Socket held = front.accept();
                  relay(front.accept(), port); // Refused.
                  relay(front.accept(), port); // Its second try, which works.
                  relay(held, port);
                  relay(front.accept(), port);
                } catch (IOException closed) {
                  // The test is over.
                }
              });
      HttpRuns.passing(
          "https://127.0.0.1:" + front.getLocalPort(),
          trusting(),
          http -> http.all(http.get("/"), http.get("/")));
    }
  }

  /** Passes one connection on, until the client ends it. */
  private static void relay(Socket client, int port) throws IOException {
    try (client;
        Socket behind = new Socket(InetAddress.getLoopbackAddress(), port)) {
      Thread.ofPlatform().daemon().start(() -> copy(behind, client));
      copy(client, behind);
    }
  }

  private static void copy(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
      to.shutdownOutput();
    } catch (IOException reset) {
      // Either side may end first.
    }
  }

  private HttpOptions trusting() {
    return HttpRuns.DEFAULTS.cacert(pem.ca()).timeout(Duration.ofSeconds(10));
  }

  private String start(String curve, String flags) throws IOException {
    pem = Certificates.create(folder, curve);
    String arguments =
        "s_server -accept 127.0.0.1:0 -cert server.pem -key server.key -CAfile ca.pem ";
    List<String> command = new ArrayList<>(List.of((arguments + flags).split(" ")));
    command.addFirst(Programs.require("openssl").toString());
    server =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    url = "https://" + await("ACCEPT ").substring("ACCEPT ".length());
    return url;
  }

  private String await(String text) {
    return server
        .inputReader()
        .lines()
        .filter(line -> line.contains(text))
        .findFirst()
        .orElseThrow();
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.destroyForcibly().onExit().join();
    }
  }
}
