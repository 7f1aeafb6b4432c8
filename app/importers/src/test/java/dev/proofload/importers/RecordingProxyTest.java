package dev.proofload.importers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.playwright.Page;
import dev.proofload.Result;
import dev.proofload.demo.Shop;
import dev.proofload.http.message.Url;
import dev.proofload.importers.draft.RequestFilter;
import dev.proofload.importers.proxy.CertificateAuthority;
import dev.proofload.importers.proxy.RecordingProxy;
import dev.proofload.importers.proxy.UpstreamConnector;
import dev.proofload.testkit.Chromium;
import dev.proofload.testkit.Nginx;
import dev.proofload.testkit.Programs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every proxy here refuses all servers but the test's own. */
class RecordingProxyTest {
  @TempDir Path folder;
  @AutoClose final StubServer server = new StubServer();
  private final List<String> log = new CopyOnWriteArrayList<>();

  @Test
  void aCheckoutThroughChromiumReplaysUneditedAtFiftyUsers() throws IOException {
    CertificateAuthority authority = CertificateAuthority.loadOrCreate(folder.resolve("ca"));
    ImportedPlan plan;
    try (Shop shop = Shop.start();
        Nginx front =
            Nginx.start(
                "ssl",
                "location /shop { proxy_pass %1$s; } location ~ ^/($|login|baskets) { proxy_pass %1$s; }"
                    .formatted(shop.url()));
        RecordingProxy recorder =
            forward(authority, front.url(), Optional.of(front.certificates().ca()));
        Chromium chromium =
            Chromium.start(
                "--proxy-server=" + recorder.url(),
                "--proxy-bypass-list=<-loopback>",
                "--ignore-certificate-errors-spki-list=" + authority.pin())) {
      Page page = chromium.page();
      page.navigate(front.url() + "/");
      page.click("text=Log in");
      page.fill("[name=user]", "user7");
      page.fill("[name=password]", "secret7");
      page.click("button");
      page.selectOption("select", "3");
      page.click("text=Buy");
      page.fill("[name=address]", "1 Quay Street");
      page.click("button:text('Pay')");
      page.waitForSelector("text=Paid");
      plan = ImportedPlan.of(recorder.stop(), RequestFilter.DEFAULT, folder);
    }

    assertThat(plan.text()).doesNotContain("secret7").contains("/shop.css");

    try (Shop fresh = Shop.start()) {
      Result result = plan.run(fresh.url(), 50, 1, "PASSWORD=secret7");
      result.assertPassed();
      assertThat(result.errors()).isEmpty();
      assertThat(fresh.requestsByRoute())
          .containsEntry("POST /baskets/{id}/pay", 50L)
          .containsEntry("GET /baskets/{id}", 50L)
          .doesNotContainKey("GET /shop.css");
    }
  }

  @Test
  void curlTrustsTheAuthorityAndTheProxyTrustsOnlyWhomItIsToldTo() throws IOException {
    CertificateAuthority authority = CertificateAuthority.loadOrCreate(folder.resolve("ca"));
    try (Nginx nginx = Nginx.start("ssl", "return 200 hello;");
        RecordingProxy trusting =
            forward(authority, nginx.url(), Optional.of(nginx.certificates().ca()));
        RecordingProxy wary = forward(authority, nginx.url(), Optional.empty())) {
      String ca = authority.certificate().toString();
      assertThat(curl("--proxy", trusting.url(), "--cacert", ca, nginx.url())).isEqualTo("hello");
      assertThat(curl("--proxy", wary.url(), "--cacert", ca, nginx.url()))
          .contains("--cacert FILE or --insecure");
      assertThat(curl("--proxy", trusting.url(), server.url())).contains("--only does not name");
      assertThat(server.seen).isEmpty();
      assertThat(trusting.stop().exchanges()).hasSize(1);
      assertThat(wary.stop().exchanges()).isEmpty();
    }
  }

  @Test
  void theAuthoritysKeyIsItsOwnersAlone() throws IOException {
    String pin = CertificateAuthority.loadOrCreate(folder).pin();
    Path key = folder.resolve("ca.key");

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
    assertThat(CertificateAuthority.loadOrCreate(folder).pin()).isEqualTo(pin);
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> CertificateAuthority.loadOrCreate(folder))
        .hasMessageContaining("others have access");
  }

  @Test
  void aReverseProxyStandsInForItsServerAndCapturesUploads() throws IOException {
    String bytes = "\u00ff\0\r\n--\u0080";
    Files.writeString(folder.resolve("a.bin"), bytes, ISO_8859_1);
    server
        .on(
            "GET /old",
            302,
            "",
            "Location: " + server.url() + "/form",
            "Set-Cookie: a=1; Domain=127.0.0.1")
        .on(
            "GET /form",
            200,
            gzip("{\"token\":\"a1b2c3d4\"}"),
            "Content-Encoding: gzip",
            "Content-Type: application/json");
    ImportedPlan plan;
    try (RecordingProxy recorder = reverse(server.url())) {
      assertThat(curl("-iL", "--compressed", recorder.url() + "/old"))
          .contains(recorder.url() + "/form", "a=1\r\n", "{\"token\":\"a1b2c3d4\"}");
      curl(
          "-F",
          "token=a1b2c3d4",
          "-F",
          "f=@a.bin",
          "-H",
          "Expect: 100-continue",
          "-H",
          "Transfer-Encoding: chunked",
          "-e",
          recorder.url() + "/form",
          recorder.url() + "/up");
      assertThat(curl("-H", "Host: shop.test", recorder.url()))
          .contains("stands in for one server");
      plan = ImportedPlan.of(recorder.stop(), RequestFilter.DEFAULT, folder);
    }
    assertThat(server.seen.getLast().headers())
        .containsEntry("referer", server.url() + "/form")
        .containsEntry("host", server.url().substring(7));

    server.on("GET /form", 200, "{\"token\":\"fresh\"}").seen.clear();
    plan.replay(server);

    assertThat(server.lines()).containsExactly("GET /old", "GET /form", "POST /up");
    assertThat(server.seen.getLast().body())
        .contains("\r\n\r\nfresh\r\n", "filename=\"a.bin\"", "\r\n\r\n" + bytes + "\r\n");
  }

  @Test
  void streamsAndWebSocketsPassAsTheyCome() throws IOException {
    try (ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        RecordingProxy recorder = reverse("http://127.0.0.1:" + listener.getLocalPort())) {
      for (boolean upgrade : List.of(true, false)) {
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), recorder.port())) {
          write(
              client,
              "GET /a|b HTTP/1.1\r\nHost: localhost\r\n"
                  + (upgrade ? "Connection: Upgrade\r\nUpgrade: websocket\r\n" : "")
                  + "\r\n");
          try (Socket served = listener.accept()) {
            assertThat(readTo(served, "\r\n\r\n")).startsWith("GET /a|b HTTP/1.1");
            write(
                served,
                "HTTP/1.1 %s OK\r\nContent-Type: text/event-stream\r\n\r\nfirst"
                    .formatted(upgrade ? 101 : 200));
            assertThat(readTo(client, "first"))
                .startsWith(upgrade ? "HTTP/1.1 101" : "HTTP/1.1 200");
            if (upgrade) {
              write(client, "ping");
              assertThat(readTo(served, "ping")).isEqualTo("ping");
            }
          }
        }
      }
    }
  }

  @Test
  void aServerThatIsDownGetsOneLineAndNoStep() throws IOException {
    try (RecordingProxy recorder = reverse("http://127.0.0.1:" + Programs.freePort())) {
      assertThat(curl("-i", recorder.url()) + curl(recorder.url()))
          .contains("502", "No reply from");
      assertThat(log).hasSize(1);
      assertThat(recorder.stop().exchanges()).isEmpty();
    }
  }

  private RecordingProxy forward(CertificateAuthority authority, String only, Optional<Path> cacert)
      throws IOException {
    Optional<Path> lasting =
        cacert.isEmpty()
            ? cacert
            : Optional.of(Files.copy(cacert.get(), folder.resolve("server-ca.pem")));
    return RecordingProxy.start(
        0,
        new RecordingProxy.Mode.Forward(authority),
        new UpstreamConnector(List.of(only), false, lasting),
        log::add);
  }

  private RecordingProxy reverse(String url) {
    var mode = new RecordingProxy.Mode.Reverse(Url.parse(url).origin());
    return RecordingProxy.start(
        0, mode, new UpstreamConnector(List.of(url), false, Optional.empty()), log::add);
  }

  private String curl(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Programs.require("curl").toString(), "-qsS", "--noproxy", "", "-o", "out"));
    command.addAll(List.of(arguments).contains("--proxy") ? List.of() : List.of("--proxy", ""));
    command.addAll(List.of(arguments));
    Programs.run(folder, command);
    return Files.readString(folder.resolve("out"));
  }

  private static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  private static String readTo(Socket socket, String end) throws IOException {
    socket.setSoTimeout(60_000);
    StringBuilder text = new StringBuilder();
    while (!text.toString().endsWith(end)) {
      int next = socket.getInputStream().read();
      assertThat(next).as("more after %s", text).isNotNegative();
      text.append((char) next);
    }
    return text.toString();
  }

  private static byte[] gzip(String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
