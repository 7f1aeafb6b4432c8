package dev.proofload.bench;

import static dev.proofload.bench.Peers.H2LOAD;
import static dev.proofload.bench.Peers.K6;
import static dev.proofload.bench.Peers.PGBENCH;
import static dev.proofload.bench.Peers.WRK;

import dev.proofload.bench.Race.Target;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The table's rows, with their targets. */
record Rows(Settings settings) {
  Map<String, Row> byName() {
    Map<String, Row> rows = new LinkedHashMap<>();
    Target nearWrk = new Target(0.8, WRK);
    // spotless:off
    rows.put("plain", race("64 connections", () -> Server.small(""), 64,
        List.of(Proofload.url(), Proofload.of("Status.java")),
        new Target(0.9, WRK), new Target(4, new Gatling("Status"))));
    rows.put("login", race("Log in, post JSON, save a value, use it", Server::shop, 64,
        List.of(Proofload.of("Login.java"), Proofload.of("login.yaml")),
        new Target(3, new Gatling("Login")), new Target(10, K6)));
    rows.put("tls", race("Over TLS", () -> Server.small("ssl"), 64, get("--insecure"), nearWrk));
    rows.put("large", race("100 KB replies", Server::large, 64, get(), nearWrk));
    rows.put("many", race("5,000 connections", () -> Server.small(""), 5000, get(), nearWrk));
    rows.put("http2", race("HTTP/2, 64 streams on each of 4 connections", () -> Server.small("ssl http2"), 4,
        List.of(Proofload.url("--insecure", "--users=256", "--http2-connections=4").once(),
            Proofload.of("Streams.java", "--insecure")),
        new Target(2, new Gatling("Streams")), new Target(0, H2LOAD)));
    rows.put("websocket", race("WebSocket echo", EchoServer::start, 64,
        List.of(Proofload.of("Echo.java")), new Target(2, new Gatling("Echo"))));
    rows.put("jdbc", race("`select 1` on 16 connections", Server::postgres, 16,
        List.of(Proofload.of("select-one.yaml")), new Target(0, PGBENCH)));
    // spotless:on
    EngineRows engine = new EngineRows(settings);
    rows.put("empty", engine::empty);
    rows.put("lag", engine::lag);
    rows.put("paced", engine::paced);
    rows.put("memory", engine::memory);
    rows.put("start", engine::start);
    return rows;
  }

  private static List<Tool> get(String... flags) {
    return List.of(Proofload.url(flags).once(), Proofload.of("Status.java", flags));
  }

  private Row race(
      String work, Callable<Server> server, int users, List<Tool> ours, Target... targets) {
    return new Race(settings, work, server, users, ours, List.of(targets));
  }
}
