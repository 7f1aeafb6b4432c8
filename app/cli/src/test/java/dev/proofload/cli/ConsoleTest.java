package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Result;
import dev.proofload.demo.Shop;
import dev.proofload.runfolder.RunFolder;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The console's guards and its runs, without a browser. */
class ConsoleTest {
  private static final String PLAN = "base: ${base}\nsteps: [{get: /items/1}]\n";

  @AutoClose private final Shop shop = Shop.start();
  @AutoClose private BackgroundCommand ui;
  @TempDir Path outside;
  private Path root;
  private ConsoleClient client;

  @BeforeEach
  void start() throws Exception {
    root = Files.createDirectory(outside.resolve("root"));
    Files.writeString(root.resolve("plan.yaml"), PLAN);
    ui = new BackgroundCommand("ui", root);
    client = ConsoleClient.of(ui);
  }

  @Test
  void everyRequestNeedsTheTokenItsOwnHostAndItsOwnOrigin() throws Exception {
    String form = "target=" + shop.url();
    String own = client.host() + "\r\nOrigin: http://" + client.link().getAuthority();
    int port = client.link().getPort();
    for (String route :
        List.of(
            "GET /",
            "GET /state",
            "GET /folder",
            "GET /report",
            "GET /compare",
            "GET /none",
            "POST /start",
            "POST /stop",
            "POST /steer")) {
      for (String query : List.of("", "?token=", "?token=" + client.token().substring(1))) {
        assertThat(client.send(route + query, own, form).status()).as(route).isEqualTo(403);
      }
      for (String head :
          List.of(
              "Host: shop.example:" + port,
              "Host: 127.0.0.1",
              "Accept: */*",
              client.host() + "\r\nOrigin: " + shop.url(),
              client.host() + "\r\nOrigin: null")) {
        var reply = client.send(route + "?token=" + client.token(), head, form);
        assertThat(reply.status()).as(route + head).isEqualTo(403);
      }
    }
    assertThat(client.json("/state").get("serial").asInt()).isZero();
    assertThat(client.link().getHost()).isEqualTo("127.0.0.1");
    var page = client.send("GET /?token=" + client.token(), "Host: localhost:" + port, "");
    assertThat(page.status()).isEqualTo(200);
    assertThat(page.head()).containsIgnoringCase("Referrer-Policy: no-referrer");
    assertThat(page.head()).doesNotContainIgnoringCase("Set-Cookie");
  }

  @Test
  void nothingOutsideTheFolderIsListedRunOrOpened() throws Exception {
    Path plan = Files.writeString(outside.resolve("other.yaml"), PLAN);
    Path run = outside.resolve("run");
    CommandOutcome.of("run --users 1 --iterations 1 --out", run, shop.url());
    long before = shop.requests();
    Files.createSymbolicLink(root.resolve("linked.yaml"), plan);
    Files.createSymbolicLink(root.resolve("up"), outside);
    Path hollow = Files.createDirectory(root.resolve("hollow"));
    Files.copy(run.resolve("run.json"), hollow.resolve("run.json"));
    Files.copy(run.resolve("intervals.jsonl"), hollow.resolve("intervals.jsonl"));
    Files.createSymbolicLink(hollow.resolve("report.html"), plan);

    JsonNode listed = client.json("/folder");
    assertThat(listed.get("targets").toString()).isEqualTo("[\"plan.yaml\"]");
    assertThat(listed.get("runs").findValuesAsString("verdict")).containsExactly("unreadable");
    for (String name : List.of("../other.yaml", "" + plan, "linked.yaml", "up/other.yaml", "a\0")) {
      assertThat(client.post("/start", "target", name).body()).contains("nothing outside");
    }
    for (String name : List.of("../run", "" + run, "up/run", "hollow")) {
      assertThat(client.get("/report", "run", name).body()).contains("nothing outside");
      assertThat(client.get("/compare", "reference", name, "candidate", name).body())
          .contains("nothing outside");
    }

    Files.writeString(outside.resolve("private.csv"), "id\n1\n");
    Files.writeString(root.resolve("fed.yaml"), PLAN + "feeds: {row: {file: '${rows}'}}\n");
    client.post("/start", "target", "fed.yaml", "set", "rows=../private.csv\nbase=" + shop.url());
    assertThat(client.settled().get("mistake").asString()).contains("fed.yaml:3", "is outside");
    assertThat(shop.requests()).isEqualTo(before);
  }

  @Test
  void mistakesAreThoseOfTheCommandLine() throws Exception {
    String plan = "" + root.resolve("plan.yaml");
    for (List<String> flag :
        List.of(
            List.of("duration", "soon"),
            List.of("users", "--out=x"),
            List.of("require", "fast"),
            List.of("users", "2"))) {
      client.post("/start", "target", "plan.yaml", flag.get(0), flag.get(1));
      CommandOutcome typed = CommandOutcome.of("run --" + flag.get(0) + "=" + flag.get(1), plan);
      assertThat(typed.status()).isEqualTo(2);
      assertThat("proofload: " + client.settled().get("mistake").asString())
          .isEqualTo(typed.err().strip());
    }
    assertThat(root.resolve("proofload-runs")).doesNotExist();
    String taken = "" + client.link().getPort();
    for (String flag : List.of("--ui-port", "--prometheus")) {
      CommandOutcome refused =
          CommandOutcome.of("run", shop.url(), flag, taken, "--out", root.resolve("none"));
      assertThat(refused.status()).isEqualTo(2);
      assertThat(refused.err()).contains("Cannot listen", flag);
    }
    assertThat(root.resolve("none")).doesNotExist();
  }

  @Test
  void aRunGoesOnPastAStalledPageAndKeepsNoSecret() throws Exception {
    try (Socket stalled = new Socket(client.link().getHost(), client.link().getPort())) {
      stalled.getOutputStream().write("GET /state".getBytes(UTF_8));
      String settings = "base=" + shop.url() + "\r\n\r\npassword=hunter-42";
      Files.writeString(
          root.resolve("login.yaml"), "steps: [{get: /items/1, headers: {X-Pw: '${password}'}}]");
      client.post(
          "/start", "target", "login.yaml", "users", "3", "iterations", "4", "set", settings);
      JsonNode state = client.settled();
      assertThat(state.at("/run/ending/verdict").asString()).isEqualTo("pass");
      assertThat(state.at("/run/so_far/iterations").asString()).startsWith("12 iterations");
      assertThat(state.toString()).doesNotContain("hunter-42");
      assertThat(shop.requests()).isEqualTo(12);
      String name = state.get("report").asString();
      try (Stream<Path> files = Files.list(root.resolve(name))) {
        assertThat(files)
            .hasSizeGreaterThan(4)
            .allSatisfy(
                f -> assertThat(f).content(UTF_8).doesNotContain(client.token(), "hunter-42"));
      }
      Files.delete(root.resolve(name).resolve("report.html"));
      assertThat(client.get("/report", "run", name).body()).contains("GET /items/1");
    }
  }

  @Test
  void oneRunAtATimeAndCtrlCWritesItsFiles() throws Exception {
    client.post("/start", "target", shop.url(), "rate", "5", "duration", "1h");
    JsonNode state = client.stateOnce(now -> !now.at("/run/dials").isEmpty());
    Path run = Path.of(state.at("/run/folder").asString());
    assertThat(client.post("/start", "target", shop.url()).body()).contains("under way");
    assertThat(client.get("/report", "run", "" + run).body()).contains("still under way");
    for (String level : List.of("-1", "NaN", "many", "", "1e99")) {
      assertThat(client.post("/steer", "level", level).status()).as(level).isEqualTo(400);
    }
    ui.close();
    assertThat(ui.outcome().status()).isEqualTo(130);
    assertThat(run.resolve("report.html")).exists();
  }

  @Test
  void theFlagWatchesSteersAndStopsOneRunAndStartsNone() throws Exception {
    Path out = root.resolve("watched");
    try (var run =
        new BackgroundCommand("run --ui --json --rate 5 --duration 1h --out", out, shop.url())) {
      ConsoleClient page = ConsoleClient.of(run);
      page.stateOnce(state -> !state.at("/run/dials").isEmpty());
      assertThat(page.token()).isNotEqualTo(client.token());
      assertThat(page.post("/start", "target", shop.url()).status()).isEqualTo(404);
      assertThat(page.get("/folder").status()).isEqualTo(404);
      page.post("/steer", "level", "40");
      page.stateOnce(state -> state.at("/run/so_far/notes").toString().contains("to 40/s"));
      page.post("/stop");
      assertThat(page.settled().at("/run/ending/reason").asString()).contains("from the console");
      Result result = run.outcome().result();
      assertThat(result.complete()).isFalse();
      assertThat(RunFolder.open(out).result().total().count()).isEqualTo(shop.requests());
    }
  }

  @Test
  void aSweepCannotBeSteered() throws Exception {
    String sweep = "sweep --ui --users 1,2,3,4 --think 1s --duration 1h --out";
    try (var run = new BackgroundCommand(sweep, root.resolve("sweep"), shop.url())) {
      ConsoleClient page = ConsoleClient.of(run);
      JsonNode state = page.stateOnce(now -> !now.at("/run/now/load").asString("").isEmpty());
      assertThat(state.at("/run/dials")).isEmpty();
      assertThat(page.post("/steer", "level", "9").body()).contains("only in a plain run");
    }
  }
}
