package dev.proofload.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.http.wire.DnsCache;
import dev.proofload.testkit.Nginx;
import java.io.IOException;
import java.net.UnknownHostException;
import org.junit.jupiter.api.Test;

/** No name has an address here, except by {@code resolve} and {@code connectTo}. */
class ResolveTest {
  private static final HttpOptions NO_DNS =
      HttpRuns.DEFAULTS.addresses(
          new DnsCache(
              host -> {
                throw new UnknownHostException(host);
              },
              () -> 0));

  @Test
  void theUrlsHostStaysForHostSniTheCertificateAndCookies() {
    String echo =
        "add_header Set-Cookie 'id=7; Domain=localhost';"
            + " return 200 '$http_host $ssl_server_name $http_cookie';";
    try (Nginx nginx = Nginx.start("ssl http2", echo)) {
      for (boolean http2 : new boolean[] {false, true}) {
        HttpOptions options =
            NO_DNS
                .cacert(nginx.certificates().ca())
                .http2(http2)
                .connectTo("::node.test:" + nginx.port())
                .resolve("node.test:" + nginx.port() + ":127.0.0.1");
        HttpRuns.passing(
            "https://localhost",
            options,
            http -> {
              http.get("/").send();
              assertThat(http.get("/").send().text()).isEqualTo("localhost localhost id=7");
            });
        // The certificate holds the address, but not this name.
        assertThat(
                HttpRuns.error(
                        HttpRuns.once("https://shop.test", options, http -> http.get("/").send()))
                    .kind())
            .isEqualTo("bad certificate");
      }
    }
  }

  @Test
  void connectionsTakeTurnsAmongTheAddresses() throws IOException {
    try (ScriptedServer one = new ScriptedServer(peer -> peer.answer(ScriptedServer.OK));
        ScriptedServer two =
            new ScriptedServer("127.0.0.2", one.port(), peer -> peer.answer(ScriptedServer.OK))) {
      String site = "shop.test:" + one.port();
      HttpRuns.plan(6, 1, user -> Http.of(user, "http://" + site).get("/").send())
          .using(NO_DNS.resolve(site + ":127.0.0.1,127.0.0.2"))
          .run()
          .assertPassed();
      assertThat(one.requests).hasSize(3).hasSameSizeAs(two.requests);
    }
  }

  @Test
  void aProxyIsAskedForTheAddressAndNotForTheName() throws IOException {
    try (ScriptedServer proxy =
        new ScriptedServer(
            peer -> {
              peer.answer("HTTP/1.1 200 OK\r\n\r\n");
              peer.answer(ScriptedServer.OK);
            })) {
      HttpOptions options =
          NO_DNS
              .proxy("http://proxy.test:" + proxy.port())
              .resolve("shop.test:80:127.0.0.2", "proxy.test:" + proxy.port() + ":127.0.0.1");
      HttpRuns.send("http://shop.test", options, http -> http.get("/"));
      assertThat(proxy.requests.getFirst()).startsWith("CONNECT 127.0.0.2:80 ");
      assertThat(proxy.requests.getLast()).startsWith("GET / HTTP/1.1\r\nHost: shop.test\r\n");
    }
  }
}
