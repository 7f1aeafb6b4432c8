package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.send;
import static dev.proofload.http.ScriptedServer.OK;
import static dev.proofload.http.ScriptedServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.testkit.Nginx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyTest {
  private static final String LOGIN = "Basic YW5uOnBAc3M=";

  @Test
  void plainRequestsAreHandedToTheProxyWhole() throws Exception {
    try (ScriptedServer proxy = ScriptedServer.answering(request -> OK)) {
      HttpOptions options = DEFAULTS.proxy("http://ann:p%40ss@127.0.0.1:" + proxy.port());
      send("http://shop.test:81", options, http -> http.get("/a?b=c"));

      assertThat(proxy.requests.getFirst())
          .startsWith("GET http://shop.test:81/a?b=c HTTP/1.1\r\nHost: shop.test:81\r\n")
          .contains("Proxy-Authorization: " + LOGIN);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tlsGoesThroughATunnel(boolean http2) throws Exception {
    try (Nginx nginx =
            Nginx.start("ssl http2", "return 200 '$server_protocol$http_proxy_authorization';");
        ScriptedServer proxy =
            new ScriptedServer(
                peer -> {
                  peer.answer("HTTP/1.1 200 Connected\r\n\r\n");
                  relay(peer, nginx.port());
                })) {
      HttpOptions options =
          DEFAULTS
              .proxy("ann:p%40ss@127.0.0.1:" + proxy.port())
              .cacert(nginx.certificates().ca())
              .http2(http2);

      assertThat(send(nginx.url(), options, http -> http.get("/")).text())
          .isEqualTo(http2 ? "HTTP/2.0" : "HTTP/1.1");
      assertThat(proxy.requests.getFirst())
          .startsWith("CONNECT 127.0.0.1:" + nginx.port())
          .contains(LOGIN);
    }
  }

  @Test
  void socks5IsGivenTheName() throws Exception {
    AtomicReference<String> asked = new AtomicReference<>();
    try (ScriptedServer server = ScriptedServer.answering(request -> OK);
        ScriptedServer proxy =
            new ScriptedServer(
                peer -> {
                  peer.in.readNBytes(peer.in.readNBytes(2)[1]);
                  peer.write("\5\0");
                  asked.set(new String(peer.in.readNBytes(peer.in.readNBytes(5)[4]), UTF_8));
                  peer.in.readNBytes(2);
                  peer.write("\5\0\0\1\0\0\0\0\0\0");
                  relay(peer, server.port());
                })) {
      HttpOptions options = DEFAULTS.proxy("socks5://127.0.0.1:" + proxy.port());

      assertThat(send("http://shop.test", options, http -> http.get("/")).text()).isEqualTo("ok");
      assertThat(asked).hasValue("shop.test");
    }
  }

  @Test
  void aRefusalNamesTheProxy() throws Exception {
    try (ScriptedServer proxy = ScriptedServer.answering(request -> reply(407, "", ""))) {
      Result result =
          once("https://shop.test", DEFAULTS.proxy(proxy.url()), http -> http.get("/").send());

      assertThat(error(result).kind()).isEqualTo("proxy refused");
      assertThat(error(result).sample()).contains("407", "127.0.0.1:" + proxy.port());
    }
  }

  private static void relay(ScriptedServer.Peer peer, int port) throws IOException {
    try (Socket target = new Socket(InetAddress.getLoopbackAddress(), port)) {
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                try {
                  target.getInputStream().transferTo(peer.socket.getOutputStream());
                } catch (IOException closed) {
                  // The other direction ended first.
                }
              });
      peer.in.transferTo(target.getOutputStream());
    }
  }
}
