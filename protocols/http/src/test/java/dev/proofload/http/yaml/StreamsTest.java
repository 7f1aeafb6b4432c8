package dev.proofload.http.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;
import org.junit.jupiter.api.Test;

class StreamsTest extends PlanFixture {
  /** Answers each message with some noise, and then with the message. */
  public static final class Chatty implements Session.Listener.AutoDemanding {
    private Session session;

    @Override
    public void onWebSocketOpen(Session opened) {
      session = opened;
    }

    @Override
    public void onWebSocketText(String text) {
      session.sendText(
          "noise 5", Callback.from(() -> session.sendText(text, Callback.NOOP), e -> {}));
    }
  }

  @Test
  void aWebSocketSendsSkipsChecksAndSaves() throws Exception {
    Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    jetty.setHandler(
        WebSocketUpgradeHandler.from(
            jetty, all -> all.addMapping("/chat", (in, out, done) -> new Chatty())));
    jetty.start();
    try {
      settings.put("chat", "ws://127.0.0.1:" + jetty.getURI().getPort());
      settings.put("room", "lobby");
      Result result =
          once(
              """
              steps:
                - name: open
                  websocket: ${chat}/chat
                  messages:
                    - {send: {type: ping, n: 7}, receive: ping, until: {$.type: ping}, save: {n: $.n}}
                    - {send: "again ${n}", think: 1ms}
                    - {receive: noise, save: {m: {regex: '\\d'}}}
                    - {receive: again, expect: {contains: again 7}}
                    - {send: "[${room}] hi", receive: said, until: {contains: hi}, expect: {contains: "[lobby] hi"}}
                - get: /${n}/${m}
              """);
      result.assertPassed();
      assertThat(result.steps())
          .extracting(Result.Step::name)
          .contains("open", "ping", "noise", "again");
      assertThat(server.targets()).containsExactly("/7/5");
    } finally {
      jetty.stop();
    }
  }

  @Test
  void eventsAreAwaitedByNameAndChecked() {
    String stream =
        "data: hello\n\nevent: price\ndata: {\"eur\": 3}\n\nevent: price\ndata: {\"eur\": 4}\n\n";
    server.on(
        "/feed",
        it -> new EchoHttpServer.Answer(200, Map.of("Content-Type", "text/event-stream"), stream));
    Result result =
        once(
            """
            steps:
              - events: /feed
                messages:
                  - {receive: first, until: {event: price}, save: {eur: $.eur}}
                  - {receive: second, expect: {$.eur: "${eur}"}}
            """);
    assertThat(result.step("first").failed()).isZero();
    assertThat(result.errors().getFirst().sample()).startsWith("$.eur is 4, not 3");
  }
}
