package dev.proofload.bench;

import dev.proofload.testkit.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The peers that are one program each. Their own reports say whether they had errors. */
final class PeerTools {
  static final Path HOME = Path.of("target/bench").toAbsolutePath();

  static final LoadTool WRK =
      new Program(
          "wrk",
          job -> List.of("-t1", "-c" + job.users(), "-d" + job.seconds(), job.url() + "/"),
          output -> output.contains("Requests/sec") && !output.matches("(?s).*(errors|Non-2xx).*"));

  static final LoadTool H2LOAD =
      new Program(
          "h2load",
          job -> List.of("-c" + job.users(), "-m64", "-D" + job.seconds(), job.url() + "/"),
          output ->
              output.contains("protocol: h2")
                  && output.contains(" 0 failed, 0 errored, 0 timeout"));

  static final LoadTool PGBENCH =
      new Program(
          "pgbench",
          job ->
              List.of(
                  "--no-vacuum",
                  "--protocol=prepared",
                  "--client=" + job.users(),
                  "--time=" + job.seconds(),
                  "--file=" + Path.of("testing/bench/pgbench/select-one.sql").toAbsolutePath(),
                  job.url().replace("jdbc:", "")),
          output -> output.contains("tps = ") && !output.contains("error"));

  /** A failed request crosses the script's threshold, which sets the exit status. */
  static final LoadTool K6 =
      new Program(
          "k6",
          job ->
              List.of(
                  "run",
                  "--no-usage-report",
                  "--address=",
                  "--vus=" + job.users(),
                  "--duration=" + job.seconds() + "s",
                  "--env=base=" + job.url(),
                  Path.of("testing/bench/k6/login.js").toAbsolutePath().toString()),
          output -> output.contains("http_reqs") && !output.contains("level=error"));

  private PeerTools() {}

  static void prepare(BenchSettings settings) {
    for (LoadTool peer : List.of(WRK, H2LOAD, PGBENCH, K6, new GatlingTool("Status"))) {
      try {
        if (settings.wants(peer.name())) {
          System.err.println(peer.name() + (peer.prepare() ? " is ready" : " is missing"));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Runs a command that fetches a peer. If it fails, the peer is missing. */
  static void fetch(String peer, String... command) {
    System.err.println("  fetching " + peer);
    try {
      Programs.run(Path.of("").toAbsolutePath(), List.of(command));
    } catch (IllegalStateException | UncheckedIOException e) {
      System.err.println("  " + e.getMessage());
    }
  }

  private record Program(
      String name, Function<Job, List<String>> arguments, Predicate<String> hasNoErrors)
      implements LoadTool {
    private Optional<Path> path() {
      return Programs.find(name, HOME.resolve(name + "/bin"));
    }

    @Override
    public boolean prepare() {
      // Debian has all the others.
      if (name.equals("k6") && path().isEmpty()) {
        String prefix = HOME.resolve(name).toString();
        fetch(name, "micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", name);
      }
      return path().isPresent();
    }

    @Override
    public List<String> command(Job job) {
      return Stream.concat(path().map(Path::toString).stream(), arguments.apply(job).stream())
          .toList();
    }

    @Override
    public boolean ranWithoutErrors(PinnedProcess process, String output) {
      return hasNoErrors.test(output);
    }
  }
}
