package dev.proofload.cli.command;

import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.ComparisonCriteria;
import dev.proofload.analysis.compare.RunRepository;
import dev.proofload.cli.RootCommand;
import dev.proofload.cli.options.NodeOptions;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.runner.CliRunner;
import dev.proofload.console.ConsoleCommands;
import dev.proofload.console.FolderConsole;
import dev.proofload.console.RunWatcher;
import dev.proofload.report.compare.ComparisonPage;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Serves a console that starts, steers and compares runs in a browser.",
    footer = {"  proofload ui", "  proofload ui load-tests --port 7070"})
public final class UiCommand extends Subcommand implements ConsoleCommands {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The folder with your plans and runs (default: this one).")
  Path folder = Path.of("");

  @Option(names = "--port", paramLabel = "N", description = "The port on 127.0.0.1 (default: any).")
  int port;

  @ArgGroup(validate = false, heading = "%nMachines:%n")
  NodeOptions nodeOptions = new NodeOptions();

  private volatile Interrupts runInterrupts = new Interrupts(() -> {});

  @Override
  public Integer call() throws InterruptedException {
    var unused = nodeOptions.keys();
    try (FolderConsole console = new FolderConsole(folder, port, this)) {
      CountDownLatch stopped = new CountDownLatch(1);
      interrupts().onFirst(stopped::countDown);
      // A JVM shutdown cannot be cancelled, so the console ends with the run that called exit.
      interrupts()
          .onExitCall(
              message -> {
                boolean graceful = runInterrupts.exitCalled(message);
                stopped.countDown();
                return graceful;
              });
      console().out().println("The console is at " + console.link() + " until Ctrl-C.");
      stopped.await();
      console.finish();
    }
    return interrupts().interrupted() ? ExitCode.INTERRUPTED : ExitCode.INVALID;
  }

  @Override
  public void run(List<String> arguments, RunWatcher watcher) {
    runInterrupts = new Interrupts(() -> {});
    CliRunner runner = new CliRunner(console(), runInterrupts, folder, List.of(watcher));
    new RootCommand(runner)
        .executeOrThrow(
            Stream.of(List.of("run"), nodeOptions.arguments(), arguments)
                .flatMap(List::stream)
                .toArray(String[]::new));
  }

  @Override
  public String compare(Path reference, Path candidate) {
    Comparison comparison =
        Comparison.of(
            RunRepository.release(reference),
            RunRepository.release(candidate),
            ComparisonCriteria.DEFAULT);
    return new ComparisonPage(comparison).page().html();
  }
}
