package dev.proofload.cli.options;

import dev.proofload.BadInput;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that have other machines send the load. */
public final class NodeOptions {
  @Option(
      names = "--nodes",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "The nodes that share the load, or kubernetes:SERVICE.")
  List<String> nodes = new ArrayList<>();

  @Option(names = "--keys", paramLabel = "DIR", description = "Their keys, from 'node init'.")
  @Nullable Path keys;

  @Option(
      names = "--send",
      paramLabel = "PATH",
      description = "A file or folder that your own code opens on the nodes. Repeats.")
  List<Path> send = new ArrayList<>();

  /** The folder with the keys, unless the run is local. */
  public Optional<Path> keys() {
    if (!nodes.isEmpty() && keys == null) {
      throw new BadInput("--nodes needs --keys, with the folder that 'proofload node init' made.");
    } else if (nodes.isEmpty() && (keys != null || !send.isEmpty())) {
      throw new BadInput("--keys and --send are for a run on other machines. Add --nodes.");
    }
    return Optional.ofNullable(keys);
  }

  public List<String> nodes() {
    return nodes;
  }

  public List<Path> send() {
    for (Path path : send) {
      if (Files.notExists(path)) {
        throw new BadInput("--send: there is no file or folder " + path + ".");
      }
    }
    return send;
  }

  /** The same flags, for another command line. */
  public List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    keys().ifPresent(folder -> arguments.add("--keys=" + folder));
    nodes.forEach(node -> arguments.add("--nodes=" + node));
    send.forEach(path -> arguments.add("--send=" + path));
    return arguments;
  }
}
