package dev.proofload.http;

import static dev.proofload.http.HttpRuns.DEFAULTS;
import static dev.proofload.http.HttpRuns.error;
import static dev.proofload.http.HttpRuns.once;
import static dev.proofload.http.HttpRuns.passing;
import static dev.proofload.http.HttpRuns.plan;
import static dev.proofload.http.HttpRuns.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Failure;
import dev.proofload.Result;
import dev.proofload.Scenario;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Jetty makes of our requests, and what we make of its streams. */
public class JettyTest {
  private static final String AWKWARD = "a b/c&d=\"e\"+%41#?;\né😀";
  private static final Server JETTY = new Server();
  private static String url;

  @BeforeAll
  static void start() throws Exception {
    HttpConfiguration config = new HttpConfiguration();
    config.setUriCompliance(UriCompliance.UNSAFE);
    ServerConnector connector =
        new ServerConnector(
            JETTY, new HttpConnectionFactory(config), new HTTP2CServerConnectionFactory(config));
    connector.setHost("127.0.0.1");
    JETTY.addConnector(connector);
    WebSocketUpgradeHandler sockets =
        WebSocketUpgradeHandler.from(
            JETTY,
            container ->
                container.addMapping(
                    "/chat",
                    (request, response, done) -> new Chat(request.getHeaders().get("Cookie"))));
    sockets.setHandler(new Pages());
    JETTY.setHandler(sockets);
    JETTY.start();
    url = "http://127.0.0.1:" + connector.getLocalPort();
  }

  @AfterAll
  static void stop() throws Exception {
    JETTY.stop();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void awkwardValuesArriveAsTheyAre(boolean http2) {
    passing(
        url,
        DEFAULTS.http2(http2),
        http -> {
          assertThat(http.get("/path/{v}", AWKWARD).send().text()).isEqualTo(AWKWARD);
          assertThat(http.get("/query?v={v}", AWKWARD).send().text()).isEqualTo(AWKWARD);
          assertThat(http.get("/query?a=1").query("v", AWKWARD).send().text()).isEqualTo(AWKWARD);
          assertThat(http.get("/query?v=a%20b%2F c%").send().text()).isEqualTo("a b/ c%");
          assertThat(http.post("/form").form("a", 1).form("v", AWKWARD).send().text())
              .isEqualTo(AWKWARD);
          assertThat(http.put("/echo").json(Map.of("v", AWKWARD)).send().json("$.v"))
              .isEqualTo(AWKWARD);
          assertThat(http.get("/header").header("V", "a \"é\"").send().header("V"))
              .isEqualTo("a \"é\"");
          assertThat(http.post("/echo").header("Content-Length", 1).body("abc").send().text())
              .isEqualTo("abc");
          assertThatThrownBy(() -> http.get("/").header("V", AWKWARD)).isInstanceOf(Failure.class);
          assertThatThrownBy(() -> http.get("/a/{v}")).isInstanceOf(BadInput.class);
        });
  }

  @ParameterizedTest
  @CsvSource({"false, 10", "false, 300000", "true, 300000"})
  void multipartFormsArrive(boolean http2, int size, @TempDir Path folder) throws Exception {
    Path file = Files.write(folder.resolve("cat.png"), new byte[size]);
    Response response =
        send(
            url,
            DEFAULTS.http2(http2),
            http ->
                http.post("/parts")
                    .part("title", "é")
                    .file("photo", file)
                    .file("none", "e.txt", "text/plain", new byte[0]));

    assertThat(response.text().lines())
        .containsExactly(
            "title null null 2", "photo cat.png image/png " + size, "none e.txt text/plain 0");
  }

  @Test
  void anHttp2StreamThatTimesOutOrBreaksLeavesTheOthers() {
    Result result =
        once(
            url,
            DEFAULTS.http2(true),
            http ->
                http.all(
                    http.get("/never").timeout(Duration.ofMillis(200)),
                    http.get("/broken"),
                    http.get("/slow")));

    assertThat(result.errors())
        .map(error -> error.step() + ": " + error.kind())
        .containsExactlyInAnyOrder("GET /never: timeout", "GET /broken: stream reset");
    assertThat(result.step("GET /slow").count()).isEqualTo(1);
  }

  @Test
  void aWebSocketTalksBothWays() {
    Result result =
        passing(
            url.replace("http", "ws"),
            http -> {
              try (WebSocket chat = http.cookie("who", "ann").get("/chat").webSocket()) {
                assertThat(chat.receive("greeting")).isEqualTo("hello who=ann");
                assertThat(chat.ask("say", AWKWARD)).isEqualTo(AWKWARD);
                assertThat(chat.ask("say", new byte[] {0, -1})).containsExactly(0, -1);
                chat.send("skipped");
                assertThat(chat.ask("say", "wanted", text -> text.startsWith("w")))
                    .isEqualTo("wanted");
                assertThat(chat.ask("say", "ping")).isEqualTo("got your pong");
              }
            });

    assertThat(result.step("say").count()).isEqualTo(4);
    assertThat(result.counters()).containsEntry("http.status.101", 1L);
  }

  @Test
  void aWebSocketsTroublesFailItsSteps() {
    Result closed =
        once(url, http -> http.get("/chat").webSocket().ask("say", "bye", text -> false));
    assertThat(error(closed).sample()).contains("4000 enough");

    Result silent =
        once(
            url,
            http ->
                http.get("/chat")
                    .timeout(Duration.ofMillis(500))
                    .webSocket()
                    .receive("wait", text -> false));
    assertThat(error(silent).kind()).isEqualTo("timeout");

    assertThat(error(once(url, http -> http.get("/echo").webSocket())).kind())
        .isEqualTo("not a WebSocket");
  }

  @Test
  void eventsArriveInOrderEvenWhenTheUserFallsBehind() {
    passing(
        url,
        http -> {
          try (Events events = http.get("/events").events()) {
            assertThat(events.receive("first")).isEqualTo(new Events.Event("price", "7", "a\né"));
            Thread.sleep(200);
            int count = 0;
            for (var event = events.next(); event.isPresent(); event = events.next()) {
              assertThat(event.get().data()).startsWith(count++ + " ");
            }
            assertThat(count).isEqualTo(300);
          }
        });
    assertThat(error(once(url, http -> http.get("/echo").events())).kind())
        .isEqualTo("not an event stream");
  }

  @Test
  void theManualsExamplesRun(@TempDir Path folder) throws Exception {
    List<String> examples =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../../docs/guides/http.md")))
            .results()
            .map(block -> "{" + block.group(1) + "}")
            .toList();
    String source =
        "import dev.proofload.*; import dev.proofload.http.*; import java.time.*; import java.util.*;"
            + "public class Manual implements Scenario { public void run(User user) {"
            + "Http http = Http.of(user, user.setting(\"base\"));"
            + String.join("", examples)
            + "}}";
    Path file = Files.writeString(folder.resolve("Manual.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", file.toString()))
        .isZero();

    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      var manual = (Scenario) loader.loadClass("Manual").getConstructor().newInstance();
      Result result = plan(1, 1, manual).set("base", url).run();

      assertThat(result.errors()).isEmpty();
      assertThat(result.total().count()).isGreaterThan(examples.size());
    }
  }

  /** Echoes, and obeys two words. */
  public static final class Chat
      extends org.eclipse.jetty.websocket.api.Session.Listener.AbstractAutoDemanding {
    private static final org.eclipse.jetty.websocket.api.Callback NOOP =
        org.eclipse.jetty.websocket.api.Callback.NOOP;
    private final String cookie;

    Chat(String cookie) {
      this.cookie = cookie;
    }

    @Override
    public void onWebSocketOpen(org.eclipse.jetty.websocket.api.Session session) {
      super.onWebSocketOpen(session);
      session.sendText("hello " + cookie, NOOP);
    }

    @Override
    public void onWebSocketText(String text) {
      switch (text) {
        case "bye" -> getSession().close(4000, "enough", NOOP);
        case "ping" -> getSession().sendPing(ByteBuffer.allocate(1), NOOP);
        default -> getSession().sendText(text, NOOP);
      }
    }

    @Override
    public void onWebSocketPong(ByteBuffer payload) {
      getSession().sendPartialText("got your ", false, NOOP);
      getSession().sendPartialText("pong", true, NOOP);
    }

    @Override
    public void onWebSocketBinary(ByteBuffer bytes, org.eclipse.jetty.websocket.api.Callback done) {
      getSession().sendBinary(bytes, done);
    }
  }

  private static final class Pages extends Handler.Abstract {
    @Override
    public boolean handle(
        org.eclipse.jetty.server.Request request,
        org.eclipse.jetty.server.Response response,
        Callback done)
        throws Exception {
      String path = request.getHttpURI().getPath();
      OutputStream out = Content.Sink.asOutputStream(response);
      String text = "";
      switch (path.split("/", -1)[1]) {
        case "path" -> text = URLDecoder.decode(path.substring("/path/".length()), UTF_8);
        case "query" ->
            text = org.eclipse.jetty.server.Request.extractQueryParameters(request).getValue("v");
        case "form" -> text = FormFields.getFields(request).getValue("v");
        case "header" -> response.getHeaders().put("V", request.getHeaders().get("V"));
        case "login" -> text = "<input name=_csrf value=c1>";
        case "orders" -> text = "{\"id\": 7, \"status\": \"DONE\"}";
        case "slow" -> Thread.sleep(400);
        case "parts" -> {
          MultiPartConfig config = new MultiPartConfig.Builder().maxMemoryPartSize(1 << 20).build();
          for (var part :
              MultiPartFormData.getParts(
                  request, request, request.getHeaders().get("Content-Type"), config)) {
            text +=
                "%s %s %s %s\n"
                    .formatted(
                        part.getName(),
                        part.getFileName(),
                        part.getHeaders().get("Content-Type"),
                        part.getLength());
          }
        }
        case "events" -> {
          response.getHeaders().put("Content-Type", "text/event-stream");
          out.write(
              "\ufeffevent: price\r\n: comment\rid:7\ndata: a\r\ndata: é\r\n\r\n".getBytes(UTF_8));
          for (int i = 0; i < 300; i++) {
            out.write(("data: " + i + " " + "x".repeat(10_000) + "\n\n").getBytes(UTF_8));
          }
        }
        case "broken" -> {
          out.write(1);
          throw new IOException("planted");
        }
        case "never" -> {
          request.addFailureListener(done::failed);
          return true;
        }
        default -> text = Content.Source.asString(request, UTF_8);
      }
      Content.Sink.write(response, true, text, done);
      return true;
    }
  }
}
