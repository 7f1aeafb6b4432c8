package dev.proofload.bench;

import static dev.proofload.bench.PeerTools.H2LOAD;
import static dev.proofload.bench.PeerTools.K6;
import static dev.proofload.bench.PeerTools.PGBENCH;
import static dev.proofload.bench.PeerTools.WRK;

import dev.proofload.bench.PeerComparison.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The table's rows, with their targets. */
record LoadBenchmarks(BenchSettings settings) {
  Map<String, Benchmark> byName() {
    Map<String, Benchmark> rows = new LinkedHashMap<>();
    Target nearWrk = new Target(0.8, WRK);
    // spotless:off
    rows.put(
        "plain",
        comparison(
            "64 connections",
            () -> BenchServer.small(""),
            64,
            List.of(ProofloadTool.url(), ProofloadTool.of("Status.java")),
            new Target(0.9, WRK),
            new Target(4, new GatlingTool("Status"))));
    rows.put(
        "login",
        comparison(
            "Log in, post JSON, save a value, use it",
            BenchServer::shop,
            64,
            List.of(ProofloadTool.of("Login.java"), ProofloadTool.of("login.yaml")),
            new Target(3, new GatlingTool("Login")),
            new Target(10, K6)));
    rows.put(
        "tls",
        comparison("Over TLS", () -> BenchServer.small("ssl"), 64, get("--insecure"), nearWrk));
    rows.put("large", comparison("100 KB replies", BenchServer::large, 64, get(), nearWrk));
    rows.put(
        "many", comparison("5,000 connections", () -> BenchServer.small(""), 5000, get(), nearWrk));
    rows.put(
        "http2",
        comparison(
            "HTTP/2, 64 streams on each of 4 connections",
            () -> BenchServer.small("ssl http2"),
            4,
            List.of(
                ProofloadTool.url("--insecure", "--users=256", "--http2-connections=4").once(),
                ProofloadTool.of("Streams.java", "--insecure")),
            new Target(2, new GatlingTool("Streams")),
            new Target(0, H2LOAD)));
    rows.put(
        "websocket",
        comparison(
            "WebSocket echo",
            EchoServer::start,
            64,
            List.of(ProofloadTool.of("Echo.java")),
            new Target(2, new GatlingTool("Echo"))));
    rows.put(
        "jdbc",
        comparison(
            "`select 1` on 16 connections",
            BenchServer::postgres,
            16,
            List.of(ProofloadTool.of("select-one.yaml")),
            new Target(0, PGBENCH)));
    // spotless:on
    EngineBenchmarks engine = new EngineBenchmarks(settings);
    rows.put("empty", engine::empty);
    rows.put("lag", engine::lag);
    rows.put("paced", engine::paced);
    rows.put("memory", engine::memory);
    rows.put("start", engine::start);
    return rows;
  }

  private static List<LoadTool> get(String... flags) {
    return List.of(ProofloadTool.url(flags).once(), ProofloadTool.of("Status.java", flags));
  }

  private Benchmark comparison(
      String work,
      Callable<BenchServer> server,
      int users,
      List<LoadTool> ours,
      Target... targets) {
    return new PeerComparison(settings, work, server, users, ours, List.of(targets));
  }
}
