package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.proofload.Result;
import dev.proofload.demo.Shop;
import dev.proofload.store.Json;
import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A real Prometheus scrapes a run, with the configuration in docs/guides/prometheus.md. */
class PrometheusTest {
  private static final String NAME = "a \"quoted\" \\ step, é} 1";
  private static final String PLAN =
      """
      base: ${base}
      steps:
        - {name: '%s', get: /items/1}
        - get: /absent
      """
          .formatted(NAME);

  @AutoClose private final Shop shop = Shop.start();
  @TempDir Path folder;
  private final int api = Programs.freePort();

  @Test
  void itsFiguresAreTheSummarysAndTheDashboardFindsThem() throws Exception {
    Path program = Programs.require("prometheus", Path.of("../../target/programs/usr/bin"));
    Path plan = Files.writeString(folder.resolve("plan.yaml"), PLAN);
    String command = "run --json --ui --prometheus 0 --rate 20 --warmup 500ms --duration 1h";
    try (BackgroundCommand run =
        new BackgroundCommand(
            command + " --label release-name=\"1\" --set base=" + shop.url(),
            plan,
            "--out",
            folder.resolve("run"))) {
      URI metrics = URI.create(run.address("The metrics are at"));
      assertThat(metrics.getHost()).isEqualTo("127.0.0.1");
      Process prometheus = start(program, metrics.getAuthority());
      try {
        BackgroundCommand.until(
            () -> isUp(prometheus) && !query("rate(proofload_errors_total[1m]) > 0").isEmpty());
        ConsoleClient.of(run).post("/stop");
        Result result = run.outcome().result();
        BackgroundCommand.until(() -> !query("last_over_time(proofload_verdict[5m])").isEmpty());
        agree(result);
        drawDashboard(query("max_over_time(timestamp(proofload_users > 0)[5m:100ms])"));
      } finally {
        prometheus.destroyForcibly().waitFor();
      }
    }
  }

  private void agree(Result result) throws IOException {
    assertThat(count("steps_total")).isEqualTo(result.total().count()).isPositive();
    assertThat(count("steps_failed_total")).isEqualTo(result.total().failed()).isPositive();
    assertThat(count("iterations_total")).isEqualTo(result.iterations().scheduled());
    assertThat(count("iterations_total{outcome='failed'}")).isEqualTo(result.iterations().failed());
    assertThat(count("warmup_iterations_total")).isPositive();
    assertThat(count("errors_total{kind='HTTP 404'}"))
        .isEqualTo(result.errors().getFirst().count());
    assertThat(last("measured_seconds_total")).isCloseTo(result.seconds(), withinPercentage(0.001));
    assertThat(count("run_info{label_release_name='\"1\"'}")).isOne();
    assertThat(count("verdict{verdict='fail'}")).isOne();
    Result.Step step = result.step(NAME);
    String named = "{step=`" + NAME + "`}";
    assertThat(count("step_runs_total" + named)).isEqualTo(step.count());
    assertThat(
            last("step_latency_seconds_sum" + named) / last("step_latency_seconds_count" + named))
        .isCloseTo(step.latencyMs().mean() / 1000, withinPercentage(0.01));
  }

  /** Each query, at a moment of the run, gives numbers. */
  private void drawDashboard(JsonNode moment) throws IOException {
    List<String> queries = dashboardQueries();
    assertThat(queries).hasSizeGreaterThan(10);
    for (String query : queries) {
      assertThat(query(query, moment.at("/0/value/1").asString()))
          .as(query)
          .anyMatch(series -> !series.at("/value/1").asString().equals("NaN"));
    }
  }

  private static List<String> dashboardQueries() {
    return Json.MAPPER
        .readTree(Path.of("../../docs/grafana-dashboard.json"))
        .findValuesAsString("expr")
        .stream()
        .map(
            query ->
                query
                    .replace("$instance", ".*")
                    .replace("$__rate_interval_ms", "60000")
                    .replace("$__rate_interval", "1m"))
        .toList();
  }

  /** An error's series begins at the size of its first burst, so its rate alone stays at 0. */
  @Test
  void theDashboardShowsTheFirstBurstOfAnErrorAndLaterOnes() throws Exception {
    Path promtool = Programs.require("promtool", Path.of("../../target/programs/usr/bin"));
    String errors =
        dashboardQueries().stream()
            .filter(q -> q.contains("errors_total"))
            .findFirst()
            .orElseThrow();
    Path test =
        Files.writeString(
            folder.resolve("test.yml"),
            """
            tests:
              - interval: 5s
                input_series:
                  - series: 'proofload_errors_total{instance="a", step="s", kind="k"}'
                    values: _x23 120x36 180x24
                promql_expr_test:
                  - {expr: '%1$s', eval_time: 130s, exp_samples: [{labels: '{step="s", kind="k"}', value: 2}]}
                  - {expr: '%1$s', eval_time: 200s, exp_samples: [{labels: '{step="s", kind="k"}', value: 0}]}
                  - {expr: 'round(%1$s)', eval_time: 320s, exp_samples: [{labels: '{step="s", kind="k"}', value: 1}]}
            """
                .formatted(errors));
    Process check =
        new ProcessBuilder(promtool.toAbsolutePath().toString(), "test", "rules", test.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(check.getInputStream().readAllBytes(), UTF_8);

    assertThat(check.waitFor()).as(said).isZero();
  }

  private Process start(Path program, String target) throws IOException {
    String documented =
        Files.readString(Path.of("../../docs/guides/prometheus.md")).split("```(yaml)?", -1)[1];
    Files.writeString(
        folder.resolve("prometheus.yml"),
        documented.replace("127.0.0.1:9464", target).replace("5s", "2s"));
    return new ProcessBuilder(
            program.toAbsolutePath().toString(),
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            "--web.listen-address=127.0.0.1:" + api)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private boolean isUp(Process prometheus) throws IOException {
    String log = Files.readString(folder.resolve("log"));
    assertThat(prometheus.isAlive()).as(log).isTrue();
    return log.contains("Server is ready");
  }

  private long count(String series) throws IOException {
    return Math.round(last(series));
  }

  private double last(String series) throws IOException {
    JsonNode found = query("sum(last_over_time(proofload_" + series + "[5m]))");
    assertThat(found).as(series).hasSize(1);
    return Double.parseDouble(found.at("/0/value/1").asString());
  }

  private JsonNode query(String query) throws IOException {
    return query(query, "");
  }

  private JsonNode query(String query, String time) throws IOException {
    String url =
        "http://127.0.0.1:%s/api/v1/query?time=%s&query=%s"
            .formatted(api, time, URLEncoder.encode(query, UTF_8));
    try (InputStream reply = URI.create(url).toURL().openStream()) {
      return Json.MAPPER.readTree(reply).at("/data/result");
    }
  }
}
