package dev.proofload.timing;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.timing.recorder.CallRecorder;
import dev.proofload.timing.recorder.CallSubscription.WindowStats;
import dev.proofload.timing.recorder.MethodPattern;
import dev.proofload.timing.recorder.MethodRegistry;
import dev.proofload.timing.recorder.TimedMethodName;
import dev.proofload.timing.wire.AgentClient;
import dev.proofload.timing.wire.AgentServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The listener, with a proxy as what is timed. */
class AgentServerTest {
  private static final MethodPattern ALL = new MethodPattern("*");

  private interface Till {
    int pay(int cents) throws IOException;

    default int pay(String cents) throws IOException {
      return pay(Integer.parseInt(cents));
    }
  }

  private final IOException declined = new IOException("declined");

  private final CallRecorder recorder =
      new CallRecorder(new MethodRegistry(new AtomicIntegerArray(MethodRegistry.MAX_METHODS)));
  private final Till plain =
      cents -> {
        if (cents < 0) {
          throw declined;
        }
        return cents + 1;
      };
  private final Till till = TimingHandler.proxy(recorder, Till.class, plain);
  private final List<AutoCloseable> opened = new ArrayList<>();
  private AgentOptions options;

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aProxyDoesWhatItsTargetDoesAndIsTimed() throws IOException {
    AgentClient client = listen("").connect("");
    client.subscribe();
    assertThat(till.pay(1)).isEqualTo(2);
    assertThat(till.pay("2")).isEqualTo(3);
    assertThatThrownBy(() -> till.pay(-1)).isSameAs(declined);
    assertThat(List.of(till).contains(till)).isTrue();
    assertThat(till).hasToString(plain.toString()).hasSameHashCodeAs(plain);

    List<WindowStats> rows = client.read();
    assertThat(rows)
        .extracting(r -> r.name().signature() + r.calls().count() + "/" + r.calls().threw())
        .containsExactlyInAnyOrder("(int)2/1", "(String)1/0");
    assertThat(rows.get(0).name().qualifiedName()).isEqualTo(Till.class.getName() + ".pay");
  }

  @Test
  void aSwitchHoldsForClassesThatLoadLaterAndIsToldToReaders() throws IOException {
    AgentClient client = listen("").connect("");
    client.subscribe();
    assertThat(client.setEnabled(new MethodPattern("org.none"), false)).isEmpty();
    assertThat(client.setEnabled(new MethodPattern("dev.proofload"), false).get(0).on()).isZero();
    till.pay(1);
    assertThat(client.read()).isEmpty();
    assertThat(client.switched()).isTrue();
    MethodRegistry registry = recorder.registry();
    assertThat(
            registry.isEnabled(
                registry.register(new TimedMethodName("dev.proofload.Late", "m", ""))))
        .isFalse();
    assertThat(registry.isEnabled(registry.register(new TimedMethodName("org.none.Late", "m", ""))))
        .isTrue();

    client.setEnabled(new MethodPattern("*$Till"), true);
    till.pay(1);
    assertThat(client.read()).hasSize(1);
  }

  @Test
  void aTokenIsNeededOnceThereIsOne() throws IOException {
    listen(",token=sesame");
    assertThatThrownBy(() -> connect("")).hasMessageContaining("needs its token");
    assertThatThrownBy(() -> connect("barley")).hasMessageContaining("another token");
    assertThat(connect("sesame").services(ALL)).hasSize(1);
  }

  @Test
  void whatAWebPageCanSendGetsNoAnswerAndSwitchesNothing() throws IOException {
    listen("");
    try (Socket page = new Socket(options.address().getAddress(), options.address().getPort())) {
      String switchOff = "PROOFLOAD-AGENT 1\r\n\r\nW\0\1*\0";
      page.getOutputStream().write(("POST / HTTP/1.1\r\n\r\n" + switchOff).getBytes(US_ASCII));
      assertThat(page.getInputStream().read()).isEqualTo(-1);
    }
    assertThat(connect("").services(ALL).get(0).on()).isEqualTo(2);
  }

  @Test
  void silentConnectionsLockNobodyOut() throws IOException {
    listen("");
    for (int i = 0; i < 40; i++) {
      opened.add(new Socket(options.address().getAddress(), options.address().getPort()));
    }
    assertThat(connect("").services(ALL)).hasSize(1);
  }

  @Test
  void aPortThatIsTakenIsTriedAgain() throws Exception {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThat(listener("port=" + taken.getLocalPort()).start().orElseThrow())
          .contains("Cannot listen on 127.0.0.1:" + taken.getLocalPort());
    }
    while (!((AgentServer) opened.get(0)).listensAs(options)) {
      Thread.sleep(20);
    }
    assertThat(connect("").services(ALL)).hasSize(1);
  }

  private AgentServerTest listen(String more) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    assertThat(listener("port=" + port + more).start()).isEmpty();
    return this;
  }

  private AgentServer listener(String text) {
    options = AgentOptions.parse(text, "");
    AgentServer agentServer = new AgentServer(recorder, options);
    opened.add(agentServer);
    return agentServer;
  }

  private AgentClient connect(String token) throws IOException {
    AgentClient client = AgentClient.connect(options.address(), token);
    opened.add(client);
    return client;
  }
}
