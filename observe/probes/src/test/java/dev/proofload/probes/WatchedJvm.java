package dev.proofload.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A JVM to watch. On request it takes 40 MB, 30 threads and 50 descriptors, and keeps them. */
final class WatchedJvm implements AutoCloseable {
  private static final List<Object> RETAINED = new ArrayList<>();

  final Process process;

  WatchedJvm(int metricsPort, List<String> flags) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx200m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(flags);
    command.addAll(List.of(WatchedJvm.class.getName(), "" + metricsPort));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    process.inputReader().readLine();
  }

  void grow() throws IOException {
    process.outputWriter().append('\n').flush();
    process.inputReader().readLine();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] args) throws IOException {
    JvmMetrics.builder().register();
    Gauge queue = Gauge.builder().name("queue_depth").labelNames("name").register();
    queue.labelValues("a \"b\"} c").set(7);
    HTTPServer.builder()
        .inetAddress(InetAddress.getLoopbackAddress())
        .port(Integer.parseInt(args[0]))
        .buildAndStart();
    BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (System.gc(); ; System.gc()) {
      System.out.println("ready");
      if (orders.readLine() == null) {
        System.exit(0);
      }
      RETAINED.add(new byte[40_000_000]);
      for (int i = 0; i < 50; i++) {
        RETAINED.add(
            new FileInputStream(Path.of(System.getProperty("java.home"), "release").toFile()));
      }
      for (int i = 0; i < 30; i++) {
        Thread.ofPlatform().daemon().start(LockSupport::park);
      }
    }
  }
}
