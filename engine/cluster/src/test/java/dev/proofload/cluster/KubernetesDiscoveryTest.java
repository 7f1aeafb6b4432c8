package dev.proofload.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.proofload.BadInput;
import dev.proofload.testkit.Certificates;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubernetesDiscoveryTest {
  private static final String SLICES =
      """
      {"items": [
        {"ports": [{"port": 7401}, {"port": 7400}],
         "endpoints": [{"addresses": ["10.1.0.9"], "conditions": {"ready": true}},
                       {"addresses": ["10.1.0.3"], "conditions": {"ready": false}}]},
        {"ports": [{"port": 7400}], "endpoints": [{"addresses": ["10.1.0.5"]}]},
        {"ports": null, "endpoints": null}]}
      """;

  @TempDir Path folder;
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpsServer api;
  private KubernetesDiscovery kubernetes;

  @BeforeEach
  void serve() throws IOException {
    Certificates made = Certificates.create(folder);
    Files.copy(made.serverKey(), folder.resolve("cluster.key"));
    Files.copy(made.serverCert(), folder.resolve("cluster.crt"));
    Files.copy(made.ca(), folder.resolve("ca.crt"));
    Files.writeString(folder.resolve("namespace"), "load\n");
    Files.writeString(folder.resolve("token"), "t0ken\n");
    api = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    api.setHttpsConfigurator(new HttpsConfigurator(ClusterKeys.in(folder).tls()));
    api.createContext(
        "/",
        exchange -> {
          String uri = exchange.getRequestURI().toString();
          requests.add(uri + " " + exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(uri.endsWith("=nodes") ? 200 : 403, 0);
          exchange.getResponseBody().write(SLICES.getBytes(UTF_8));
          exchange.close();
        });
    api.start();
    kubernetes =
        KubernetesDiscovery.of(
            Map.of(
                "KUBERNETES_SERVICE_HOST",
                "127.0.0.1",
                "KUBERNETES_SERVICE_PORT",
                "" + api.getAddress().getPort(),
                "PROOFLOAD_SERVICE_ACCOUNT",
                folder.toString()));
  }

  @AfterEach
  void stop() {
    api.stop(0);
  }

  @Test
  void aNodeJoinsAllPodsAndACoordinatorUsesTheReadyOnes() {
    assertThat(kubernetes.pods("nodes", true)).hasSize(3);
    assertThat(kubernetes.pods("nodes", false)).hasToString("[10.1.0.5:7400, 10.1.0.9:7400]");
    assertThat(requests)
        .containsOnly(
            "/apis/discovery.k8s.io/v1/namespaces/load/endpointslices"
                + "?labelSelector=kubernetes.io/service-name=nodes Bearer t0ken");
  }

  @Test
  void aMissingPermissionIsNamed() {
    assertThatThrownBy(() -> kubernetes.pods("other", true))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("403", "list endpointslices");
  }

  @Test
  void aServerThatItDoesNotTrustGetsNoToken() throws IOException {
    Files.write(folder.resolve("ca.crt"), Files.readAllBytes(folder.resolve("client.pem")));

    assertThatThrownBy(() -> kubernetes.pods("nodes", true)).isInstanceOf(BadInput.class);
    assertThat(requests).isEmpty();
  }

  @Test
  void outsideAPodItSaysSo() {
    assertThatThrownBy(() -> KubernetesDiscovery.of(Map.of()))
        .hasMessageContaining("only in a pod");
  }
}
