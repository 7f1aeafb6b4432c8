package dev.proofload.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets in. The command line's tests run loads on nodes. */
class NodeServerTest {
  @TempDir static Path folder;
  private static final BlockingQueue<String> LOG = new LinkedBlockingQueue<>();
  private static ClusterKeys keys;
  private static ClusterKeys otherKeys;
  private static int port;
  private static NodeServer node;

  private static NodeServer.Setup setup(ClusterKeys with, int on, String... join) {
    return new NodeServer.Setup(with, at(on), List.of(join), folder, "none");
  }

  private static String at(int port) {
    return "127.0.0.1:" + port;
  }

  @BeforeAll
  static void start() {
    ClusterKeys.create(folder.resolve("keys"));
    ClusterKeys.create(folder.resolve("other"));
    keys = ClusterKeys.in(folder.resolve("keys"));
    otherKeys = ClusterKeys.in(folder.resolve("other"));
    port = Programs.freePorts(4);
    node = new NodeServer(setup(keys, port, at(port + 2)), "0.0.1", LOG::add);
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void anotherVersionIsRefused() {
    assertThatThrownBy(() -> Cluster.join(List.of(at(port)), keys, line -> {}))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("Node " + at(port) + " runs Proofload 0.0.1, and this is");
  }

  @Test
  void anotherKeyCanNeitherRunNorJoin() {
    assertThatThrownBy(() -> Cluster.join(List.of(at(port)), otherKeys, line -> {}))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll(at(port), "another key");
    assertThatThrownBy(() -> new NodeServer(setup(otherKeys, port + 2, at(port)), line -> {}))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll(at(port), "another key");
  }

  /** The certificate is no secret: each handshake shows it. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void bothPortsHangUpOnAClientThatTrustsThemButHasNoKey(int next) throws Exception {
    var trusting =
        ClusterKeys.tls(
            new KeyManager[0], ClusterKeys.certificates(folder.resolve("keys/cluster.crt")));
    try (var socket =
        (SSLSocket) trusting.getSocketFactory().createSocket("127.0.0.1", port + next)) {
      // Under TLS 1.3, a client is done with its handshake before the server has judged it.
      socket.setEnabledProtocols(new String[] {"TLSv1.2"});
      assertThatThrownBy(socket::startHandshake).isInstanceOf(IOException.class);
    }
    try (var socket =
        (SSLSocket) keys.tls().getSocketFactory().createSocket("127.0.0.1", port + next)) {
      socket.setEnabledProtocols(new String[] {"TLSv1.2"});
      socket.startHandshake();
      assertThat(socket.getSession().getLocalCertificates()).hasSize(1);
    }
  }

  @Test
  void aNodeThatIsAloneJoinsOneThatStartsLater() throws InterruptedException {
    try (NodeServer later = new NodeServer(setup(keys, port + 2), line -> {})) {
      assertThat(LOG.take()).endsWith("is ready, alone.");
      assertThat(LOG.take()).isEqualTo("It is now with 1 other node.");
    }
  }

  @Test
  void aTakenPortAndAnAbsentNodeAreNamed() {
    assertThatThrownBy(() -> new NodeServer(setup(keys, port + 1), line -> {}))
        .hasMessageStartingWith("Cannot listen on " + at(port + 1));
    assertThatThrownBy(() -> Cluster.join(List.of(at(port + 3)), keys, line -> {}))
        .hasMessageStartingWith("No node answers at " + at(port + 3));
  }

  @Test
  void keysArePrivateAndAreNeverReplaced() throws IOException {
    Path key = folder.resolve("keys/cluster.key");
    assertThat(Files.getPosixFilePermissions(key))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThatThrownBy(() -> ClusterKeys.create(key.getParent()))
        .hasMessageContaining("has keys already");
  }

  @Test
  void keysThatAreMixedOrMissingAreRefused(@TempDir Path mixed) throws IOException {
    assertThatThrownBy(() -> ClusterKeys.in(mixed))
        .hasMessageContainingAll("no such file", "node init");
    Files.copy(folder.resolve("keys/cluster.key"), mixed.resolve("cluster.key"));
    Files.copy(folder.resolve("other/cluster.crt"), mixed.resolve("cluster.crt"));
    assertThatThrownBy(() -> ClusterKeys.in(mixed)).hasMessageContaining("do not belong together");
  }

  @ParameterizedTest
  @CsvSource({"load-1.example:7400, load-1.example", "[::1]:7400, ::1", "fd00::7:7400, fd00::7"})
  void anAddressIsAHostAndAPort(String text, String host) {
    assertThat(NodeAddress.parse(text)).isEqualTo(new NodeAddress(host, 7400));
  }

  @ParameterizedTest
  @ValueSource(strings = {"host", "host:80", "host:65535", ":7400", "http://host:7400"})
  void anythingElseIsRefused(String text) {
    assertThatThrownBy(() -> NodeAddress.parse(text)).hasMessageContaining("Write HOST:PORT");
  }
}
