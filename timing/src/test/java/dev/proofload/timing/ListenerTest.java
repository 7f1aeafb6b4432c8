package dev.proofload.timing;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.timing.recorder.Catalog;
import dev.proofload.timing.recorder.Glob;
import dev.proofload.timing.recorder.Name;
import dev.proofload.timing.recorder.Reader.Row;
import dev.proofload.timing.recorder.Recorder;
import dev.proofload.timing.wire.Client;
import dev.proofload.timing.wire.Listener;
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
class ListenerTest {
  private static final Glob ALL = new Glob("*");

  private interface Till {
    int pay(int cents) throws IOException;

    default int pay(String cents) throws IOException {
      return pay(Integer.parseInt(cents));
    }
  }

  private final IOException declined = new IOException("declined");

  private final Recorder recorder = new Recorder(new Catalog(new AtomicIntegerArray(Catalog.MOST)));
  private final Till plain =
      cents -> {
        if (cents < 0) {
          throw declined;
        }
        return cents + 1;
      };
  private final Till till = TimedCalls.proxy(recorder, Till.class, plain);
  private final List<AutoCloseable> opened = new ArrayList<>();
  private Options options;

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aProxyDoesWhatItsTargetDoesAndIsTimed() throws IOException {
    Client client = listen("").connect("");
    client.open();
    assertThat(till.pay(1)).isEqualTo(2);
    assertThat(till.pay("2")).isEqualTo(3);
    assertThatThrownBy(() -> till.pay(-1)).isSameAs(declined);
    assertThat(List.of(till).contains(till)).isTrue();
    assertThat(till).hasToString(plain.toString()).hasSameHashCodeAs(plain);

    List<Row> rows = client.read();
    assertThat(rows)
        .extracting(r -> r.name().signature() + r.calls().count() + "/" + r.calls().threw())
        .containsExactlyInAnyOrder("(int)2/1", "(String)1/0");
    assertThat(rows.get(0).name().path()).isEqualTo(Till.class.getName() + ".pay");
  }

  @Test
  void aSwitchHoldsForClassesThatLoadLaterAndIsToldToReaders() throws IOException {
    Client client = listen("").connect("");
    client.open();
    assertThat(client.turn(new Glob("org.none"), false)).isEmpty();
    assertThat(client.turn(new Glob("dev.proofload"), false).get(0).on()).isZero();
    till.pay(1);
    assertThat(client.read()).isEmpty();
    assertThat(client.switched()).isTrue();
    Catalog catalog = recorder.catalog();
    assertThat(catalog.isOn(catalog.register(new Name("dev.proofload.Late", "m", "")))).isFalse();
    assertThat(catalog.isOn(catalog.register(new Name("org.none.Late", "m", "")))).isTrue();

    client.turn(new Glob("*$Till"), true);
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
    while (!((Listener) opened.get(0)).serves(options)) {
      Thread.sleep(20);
    }
    assertThat(connect("").services(ALL)).hasSize(1);
  }

  private ListenerTest listen(String more) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    assertThat(listener("port=" + port + more).start()).isEmpty();
    return this;
  }

  private Listener listener(String text) {
    options = Options.parse(text, "");
    Listener listener = new Listener(recorder, options);
    opened.add(listener);
    return listener;
  }

  private Client connect(String token) throws IOException {
    Client client = Client.connect(options.address(), token);
    opened.add(client);
    return client;
  }
}
