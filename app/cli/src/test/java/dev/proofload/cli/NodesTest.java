package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.store.Json;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Three nodes, each a process, which all tests share. The last test kills one. */
@EnabledOnOs(OS.LINUX)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NodesTest {
  private static final List<CommandProcess> NODES = new ArrayList<>();
  private static final Queue<String> REQUESTS = new ConcurrentLinkedQueue<>();
  @TempDir static Path machine;
  private static int port;
  private static HttpServer server;
  private static String url;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    assertThat(CommandOutcome.of("node init", machine.resolve("keys")).status()).isZero();
    port = Programs.freePorts(6);
    for (int i = 0; i < 3; i++) {
      String words =
          "node --keys keys --work work --listen " + node(i) + " --join " + nodes(0, 1, 2);
      NODES.add(CommandProcess.start(machine, List.of(), words));
    }
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    server.createContext(
        "/",
        exchange -> {
          REQUESTS.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("{\"id\": \"shop-7\"}".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    for (CommandProcess node : NODES) {
      node.await("with 2 other nodes");
    }
  }

  @AfterAll
  static void stop() {
    NODES.forEach(CommandProcess::close);
    server.stop(0);
  }

  @BeforeEach
  void forget() {
    REQUESTS.clear();
  }

  private static String node(int index) {
    return "127.0.0.1:" + (port + 2 * index);
  }

  private static String nodes(int... indexes) {
    return IntStream.of(indexes).mapToObj(NodesTest::node).collect(Collectors.joining(","));
  }

  private static String on(int... indexes) {
    return " --keys " + machine.resolve("keys") + " --nodes " + nodes(indexes);
  }

  private static List<ProcessHandle> children() {
    return NODES.stream().flatMap(node -> node.process().descendants()).toList();
  }

  private static List<Path> filesOnNodes(String under) throws IOException {
    try (Stream<Path> files = Files.walk(machine.resolve("work"))) {
      return files.filter(f -> f.toString().contains(under) && Files.isRegularFile(f)).toList();
    }
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void threeNodesGiveExactlyTheScheduledCountWithEachRowUsedOnce() throws Exception {
    List<String> rows = IntStream.range(0, 200).mapToObj(i -> "row" + i).toList();
    write("rows.csv", "name,password\n" + String.join(",hunter2\n", rows) + ",hunter2\n");
    // The nodes have no PATH of their own.
    Path plan =
        write(
            "plan.yaml",
            """
            base: ${base}
            load: {rate: 100, duration: 2s}
            feeds: {row: {file: rows.csv, order: once}}
            setup: [{get: /up, save: {shop: $.id}}]
            teardown: [{get: /down}]
            steps:
              - get: /${shop}/${row.name}/${unique}
                headers: {X-Path: "${env.PATH}", Authorization: "Bearer ${token}"}
            """);

    CommandOutcome outcome =
        CommandOutcome.of(
            "run --json --set token=s3cret-token --set base=" + url + on(0, 1, 2),
            plan,
            "--out",
            folder.resolve("run"));

    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.result().iterations().ok()).isEqualTo(200);
    assertThat(REQUESTS).hasSize(202).startsWith("/up").endsWith("/down");
    List<String[]> sent =
        REQUESTS.stream().filter(r -> r.startsWith("/shop-7/")).map(r -> r.split("/")).toList();
    assertThat(sent).map(words -> words[2]).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(sent).map(words -> words[3]).doesNotHaveDuplicates();
    assertThat(outcome.result().generator().nodes())
        .map(Result.Node::steps)
        .containsExactly(67L, 67L, 66L);
    assertThat(folder.resolve("run/report.html")).content().contains(node(0), node(2), "33.5%");
    assertThat(children()).isEmpty();
    assertThat(filesOnNodes("/cache/")).hasSizeGreaterThanOrEqualTo(6);
    for (Path file : filesOnNodes("")) {
      assertThat(Files.readString(file, ISO_8859_1))
          .doesNotContain("hunter2", "s3cret-token", "shop-7", System.getenv("PATH"));
    }

    CommandOutcome tried =
        CommandOutcome.of("try --set token=s3cret-token --set base=" + url + on(1), plan);

    assertThat(tried.out()).contains("/shop-7/row0/", "PASS").doesNotContain("s3cret-token");
    NODES.get(1).await("with 2 files, 0 of them new");
  }

  @Test
  void aTryOnNodesRunsEachBranchOnce() throws IOException {
    Path plan =
        write(
            "mix.yaml",
            """
            mix:
              usual: {weight: 999, steps: [get: /usual]}
              rare: {weight: 1, steps: [get: /rare]}
            """);

    CommandOutcome tried = CommandOutcome.of("try --json --set base=" + url + on(0, 1), plan);

    assertThat(tried.result().step("GET /usual").count()).isOne();
    assertThat(tried.result().step("GET /rare").count()).isOne();
  }

  @Test
  void aSoaksCodeAndCommandsTravel() throws IOException {
    write("greeting.txt", "hello");
    write("check.sh", "#!/bin/sh\ntest -f \"$1\" && exec /bin/sleep 0.1\n")
        .toFile()
        .setExecutable(true);
    write("Words.java", "class Words { static String of(int id) { return \"user \" + id; } }");
    write(
        "Talk.java",
        """
        public class Talk implements dev.proofload.Scenario {
          public void run(dev.proofload.User user) {
            System.out.println(Words.of(user.id()));
            user.think(java.time.Duration.ofMillis(100));
          }
        }
        """);
    Path plan =
        write(
            "soak.yaml",
            """
            seed: 1
            soak: {duration: 2s, module_time: 100ms, concurrent: 8}
            modules:
              talk: {java: Talk.java}
              check: {command: [./check.sh, greeting.txt]}
            """);

    CommandOutcome outcome =
        CommandOutcome.of("soak --json" + on(0, 2), plan, "--out", folder.resolve("run"));

    JsonNode summary = Json.MAPPER.readTree(outcome.out());
    assertThat(summary.get("modules"))
        .as(outcome.err())
        .hasSize(2)
        .allSatisfy(
            module -> {
              assertThat(module.get("passed").asInt()).isPositive();
              assertThat(module.get("failed").asInt()).isZero();
            });
    assertThat(outcome.err())
        .containsPattern(node(0) + " \\| user [0246]")
        .containsPattern(node(2) + " \\| user [1357]");
  }

  @Test
  void aBusyNodeRefusesAndOneWhoseCoordinatorIsKilledStops() throws Exception {
    Path body = write("body.txt", "hello");
    String words = "run " + url + " -u ann:hunter2 --rate 20 --duration 10m --out run -d @" + body;
    try (CommandProcess coordinator = CommandProcess.start(folder, List.of(), words + on(0, 1))) {
      coordinator.await("0:01 of");
      assertThat(children()).hasSize(2);
      for (ProcessHandle child : children()) {
        for (String file : List.of("cmdline", "environ")) {
          assertThat(Path.of("/proc/" + child.pid(), file)).content().doesNotContain("hunter2");
        }
      }
      assertThat(filesOnNodes("/runs/")).hasSize(2);

      CommandOutcome second = CommandOutcome.of("try " + url + on(2, 1));

      assertThat(second.status()).isEqualTo(ExitCode.BAD_INPUT);
      assertThat(second.err()).contains("Node " + node(1) + " is busy");
    }

    NODES.get(0).await("it heard nothing from the coordinator for 7 s");
    NODES.get(1).await("it heard nothing from the coordinator for 7 s");
    assertThat(children()).isEmpty();
    assertThat(filesOnNodes("/runs/")).isEmpty();
    assertThat(CommandOutcome.of("report", folder.resolve("run")).out())
        .contains("killed", node(1));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aKilledNodeMakesTheRunInvalidAndLeavesNoChild() throws Exception {
    String words = "run " + url + " --json --rate 30 --duration 10m" + on(0, 1, 2) + " --out";
    Path history = folder.resolve("run/intervals.jsonl");
    try (BackgroundCommand run = new BackgroundCommand(words, history.getParent())) {
      BackgroundCommand.until(
          () -> Files.exists(history) && Files.readAllLines(history).size() > 2);
      List<ProcessHandle> all = children();
      NODES.get(2).close();

      CommandOutcome outcome = run.outcome();

      Result result = outcome.result();
      assertThat(outcome.status()).isEqualTo(ExitCode.INVALID);
      assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
      assertThat(result.reason()).startsWith("Node " + node(2) + " was lost after");
      assertThat(result.generator().nodes())
          .allMatch(node -> node.steps() > 0)
          .map(Result.Node::lost)
          .containsExactly(false, false, true);
      assertThat(all).hasSize(3);
      BackgroundCommand.until(
          () -> all.stream().allMatch(child -> child.info().command().isEmpty()));
    }
  }

  @Test
  void aWrongKeyIsRefusedBeforeAnyLoad() {
    CommandOutcome.of("node init", folder.resolve("keys"));

    CommandOutcome outcome =
        CommandOutcome.of("run " + url + " --nodes " + node(0) + " --keys", folder + "/keys");

    assertThat(outcome.status()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(outcome.err()).hasLineCount(1).contains(node(0), "another key");
    assertThat(REQUESTS).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "node --listen 127.0.0.1:7400, needs --keys",
    "node --keys KEYS, needs --listen",
    "run URL --nodes NODE, needs --keys",
    "run URL --keys KEYS, Add --nodes",
    "run URL --keys KEYS --nodes NODE --send absent, no file or folder absent",
    "'run URL --keys KEYS --nodes NODE,NODE', twice"
  })
  void mistakesGetOneLine(String words, String message) {
    String keys = machine.resolve("keys").toString();

    CommandOutcome outcome =
        CommandOutcome.of(words.replace("URL", url).replace("NODE", node(0)).replace("KEYS", keys));

    assertThat(outcome.status()).isEqualTo(ExitCode.BAD_INPUT);
    assertThat(outcome.err()).hasLineCount(1).contains(message);
  }

  @Test
  void aLocalRunNeverLoadsIgnite() throws Exception {
    String words = "run " + url + " --users 1 --iterations 1";
    try (CommandProcess local =
        CommandProcess.start(folder, List.of("-Xlog:class+load:file=classes"), words)) {
      assertThat(local.process().waitFor()).as(local.output()).isZero();
    }

    assertThat(Files.readAllLines(folder.resolve("classes")))
        .anyMatch(line -> line.contains("dev.proofload.engine.PhaseRunner"))
        .noneMatch(line -> line.contains("org.apache.ignite"));
  }
}
