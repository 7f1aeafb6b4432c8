package dev.proofload.cli.command;

import dev.proofload.BadInput;
import dev.proofload.cli.WorkerMain;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.distributed.ClusterService;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Serves as one of the machines that share a test's load.",
    subcommands = NodeCommand.Init.class,
    footer = {
      "  proofload node init keys",
      "  proofload node --keys keys --listen 10.0.0.1:7400",
      "  proofload node --keys keys --listen 10.0.0.2:7400 --join 10.0.0.1:7400",
      "  proofload run plan.yaml --keys keys --nodes 10.0.0.1:7400,10.0.0.2:7400"
    })
public final class NodeCommand extends Subcommand {
  @Option(names = "--keys", paramLabel = "DIR", description = "The keys, from 'node init'.")
  @Nullable Path keys;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "An address of this machine. The next port is used too.")
  @Nullable String listen;

  @Option(
      names = "--join",
      paramLabel = "HOST:PORT",
      split = ",",
      description = "Other nodes, or kubernetes:SERVICE. Its own address may be among them.")
  List<String> join = new ArrayList<>();

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "Where it keeps the files that it is sent (default ~/.proofload).")
  Path work = Path.of(System.getProperty("user.home"), ".proofload");

  @Override
  public Integer call() throws InterruptedException {
    if (keys == null) {
      throw new BadInput(
          "A node runs the code that it is sent, so it needs --keys. Make them with 'proofload node init DIR'.");
    } else if (listen == null) {
      throw new BadInput("A node needs --listen HOST:PORT, with an address that others can reach.");
    }
    ClusterService.Node node =
        ClusterService.load()
            .startNode(
                keys,
                listen,
                join,
                work,
                WorkerMain.class.getName(),
                line -> console().out().println(Text.plain(line)));
    try (node) {
      CountDownLatch stopped = new CountDownLatch(1);
      interrupts().onFirst(stopped::countDown);
      stopped.await();
    }
    return ExitCode.INTERRUPTED;
  }

  @Command(
      name = "init",
      description = "Makes the keys that nodes and their coordinators share.",
      footer = "  proofload node init keys")
  static final class Init extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "A folder for them.")
    Path folder = Path.of("");

    @Override
    public Integer call() {
      ClusterService.load().createKeys(folder);
      console()
          .out()
          .printf(
              "The keys are in %s. Copy it to each machine. Whoever has it can run code on the nodes.%n",
              Text.plain(folder.toString()));
      return ExitCode.PASS;
    }
  }
}
