package dev.proofload.cli;

import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.Criteria;
import dev.proofload.analysis.compare.Shelf;
import dev.proofload.cli.options.NodeOptions;
import dev.proofload.console.Commands;
import dev.proofload.console.Watcher;
import dev.proofload.console.Workbench;
import dev.proofload.report.ComparisonPage;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ui",
    description = "Serves a console that starts, steers and compares runs in a browser.",
    footer = {"  proofload ui", "  proofload ui load-tests --port 7070"})
final class UiCommand extends Subcommand implements Commands {
  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The folder with your plans and runs (default: this one).")
  Path folder = Path.of("");

  @Option(names = "--port", paramLabel = "N", description = "The port on 127.0.0.1 (default: any).")
  int port;

  @ArgGroup(validate = false, heading = "%nMachines:%n")
  NodeOptions machines = new NodeOptions();

  private volatile Interrupts ofRun = new Interrupts(() -> {});

  @Override
  public Integer call() throws InterruptedException {
    var unused = machines.keys();
    try (Workbench workbench = new Workbench(folder, port, this)) {
      CountDownLatch stopped = new CountDownLatch(1);
      interrupts().onFirst(stopped::countDown);
      // Java's shutdown cannot be undone, so the console ends with the run that began it.
      interrupts()
          .onExitCall(
              sentence -> {
                boolean orderly = ofRun.exitCalled(sentence);
                stopped.countDown();
                return orderly;
              });
      console().out().println("The console is at " + workbench.link() + " until Ctrl-C.");
      stopped.await();
      workbench.finish();
    }
    return interrupts().happened() ? Exit.INTERRUPTED : Exit.INVALID;
  }

  @Override
  public void run(List<String> arguments, Watcher watcher) {
    ofRun = new Interrupts(() -> {});
    Runner runner = new Runner(console(), ofRun, folder, List.of(watcher));
    new Proofload(runner)
        .executeOrThrow(
            Stream.of(List.of("run"), machines.words(), arguments)
                .flatMap(List::stream)
                .toArray(String[]::new));
  }

  @Override
  public String compare(Path reference, Path candidate) {
    Comparison comparison =
        Comparison.of(Shelf.release(reference), Shelf.release(candidate), Criteria.USUAL);
    return new ComparisonPage(comparison).page().html();
  }
}
