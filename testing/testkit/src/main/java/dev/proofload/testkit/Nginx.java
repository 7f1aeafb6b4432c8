package dev.proofload.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A real nginx on a free loopback port, in a folder of its own. */
public final class Nginx implements AutoCloseable {
  /** The body that {@link #start()} answers every request with. */
  public static final String BODY = "{\"id\":42,\"name\":\"widget\",\"ok\":true}";

  private final Path folder;
  private final Process process;
  private final int port = Programs.freePort();
  private final int statusPort;
  private final @Nullable Certificates certificates;
  private long statusRequests;

  /** Answers every request with 200 and {@link #BODY}. */
  public static Nginx start() {
    return start("location / { default_type application/json; return 200 '" + BODY + "'; }");
  }

  /** Starts one with these directives in its {@code server} block. */
  public static Nginx start(String directives) {
    return start("", directives);
  }

  /**
   * Starts one with parameters on its {@code listen} line.
   *
   * @param listen such as {@code http2}; with {@code ssl} it gets {@link #certificates}
   */
  public static Nginx start(String listen, String directives) {
    Path program = Programs.require("nginx");
    for (int attempt = 1; ; attempt++) {
      try {
        return new Nginx(program, listen, directives);
      } catch (IOException e) {
        // Another process can take a free port before nginx does.
        if (attempt == 3 || !String.valueOf(e.getMessage()).contains("already in use")) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  private Nginx(Path program, String listen, String directives) throws IOException {
    int other = Programs.freePort();
    statusPort = other == port ? Programs.freePort() : other;
    folder = Files.createTempDirectory("nginx");
    certificates = listen.contains("ssl") ? Certificates.create(folder) : null;
    String tls =
        "ssl_certificate server.pem; ssl_certificate_key server.key; ssl_protocols TLSv1.2 TLSv1.3;";
    Files.writeString(
        folder.resolve("nginx.conf"),
        config(listen, (certificates == null ? "" : tls) + directives));
    Path output = folder.resolve("output.log");
    process =
        new ProcessBuilder(program.toString(), "-p", folder + "/", "-c", "nginx.conf")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    // It writes this file once it listens.
    while (!Files.exists(folder.resolve("nginx.pid"))) {
      if (!process.isAlive()) {
        String log = Files.readString(output);
        Programs.delete(folder);
        throw new IOException("nginx did not start: " + log);
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  private String config(String listen, String directives) {
    return """
      daemon off; master_process off; pid nginx.pid; error_log error.log;
      events { worker_connections 12000; }
      http {
        access_log off;
        client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
        uwsgi_temp_path temp; scgi_temp_path temp;
        server { listen 127.0.0.1:%d; location / { stub_status; } }
        server {
          listen 127.0.0.1:%d backlog=4096 %s;
          root .;
          %s
        }
      }
      """
        .formatted(statusPort, port, listen, directives);
  }

  /** With no slash at the end. */
  public String url() {
    return (certificates == null ? "http" : "https") + "://127.0.0.1:" + port;
  }

  public int port() {
    return port;
  }

  /** Its configuration's folder, and the root of the files that it serves. */
  public Path folder() {
    return folder;
  }

  public Certificates certificates() {
    if (certificates == null) {
      throw new IllegalStateException("This nginx does not listen with ssl");
    }
    return certificates;
  }

  /** How many requests it has had, by its own count. */
  public long requests() {
    return status(2);
  }

  /** How many connections it has accepted, by its own count. */
  public long connections() {
    return status(0);
  }

  private synchronized long status(int column) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), statusPort)) {
      socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(ISO_8859_1));
      List<String> lines =
          new String(socket.getInputStream().readAllBytes(), ISO_8859_1).lines().toList();
      String totals = lines.get(lines.indexOf("server accepts handled requests") + 1);
      return Long.parseLong(totals.strip().split(" ", -1)[column]) - ++statusRequests;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    Programs.delete(folder);
  }
}
