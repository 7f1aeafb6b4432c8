package dev.proofload.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A PostgreSQL server of its own, from Debian's binaries, on loopback and in a temporary folder.
 */
public final class Postgres implements AutoCloseable {
  public static final String USER = "app";
  public static final String PASSWORD = "pg-Pa55-word";

  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Path bin;
  private final Path home;
  private final int port;

  private Postgres(Path bin) throws IOException {
    this.bin = bin;
    home = Files.createTempDirectory("proofload-postgres");
    port = Programs.freePort();
    if (ROOT) { // The server refuses to run as root.
      Files.setOwner(
          home,
          home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
  }

  /**
   * Starts a server, with settings such as {@code max_connections=5}. Where PostgreSQL is missing
   * the test is skipped, or fails under {@code CI=true}.
   */
  public static Postgres start(String... settings) {
    try {
      Postgres server = new Postgres(binaries().orElseThrow(() -> Programs.missing("PostgreSQL")));
      server.launch(settings);
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<Path> binaries() throws IOException {
    if (!Files.isDirectory(VERSIONS)) {
      return Optional.empty();
    }
    try (Stream<Path> versions = Files.list(VERSIONS)) {
      return versions
          .map(version -> version.resolve("bin"))
          .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
          .max(Comparator.naturalOrder());
    }
  }

  private void launch(String... settings) throws IOException {
    Files.writeString(home.resolve("password"), PASSWORD);
    run(
        "initdb",
        "-Ddata",
        "-U" + USER,
        "--pwfile=password",
        "-Apassword",
        "-EUTF8",
        "--no-locale",
        "--no-sync");
    List<String> lines =
        new ArrayList<>(
            List.of(
                "listen_addresses='127.0.0.1'",
                "port=" + port,
                "unix_socket_directories=''",
                "fsync=off"));
    lines.addAll(List.of(settings));
    Files.write(home.resolve("data/postgresql.auto.conf"), lines);
    run("pg_ctl", "-Ddata", "-lserver.log", "--wait", "start");
  }

  public int port() {
    return port;
  }

  /** The JDBC URL, without the user and password. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  /** Runs SQL with psql, and returns its rows as lines of values between bars. */
  public String sql(String sql) {
    return run(
        "psql",
        "-XqAt",
        "--set=ON_ERROR_STOP=1",
        "--command=" + sql,
        "postgresql://%s:%s@127.0.0.1:%s/postgres".formatted(USER, PASSWORD, port));
  }

  private String run(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.add(bin.resolve(program).toString());
    command.addAll(List.of(arguments));
    try {
      Process process =
          new ProcessBuilder(command).directory(home.toFile()).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(program + " failed: " + output);
      }
      return output.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    run("pg_ctl", "-Ddata", "--mode=immediate", "--wait", "stop");
    Programs.delete(home);
  }
}
