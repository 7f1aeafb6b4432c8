package dev.proofload.cli.runner;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.analysis.AmendedAnswer;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.LiveView;
import dev.proofload.cli.terminal.SummaryPrinter;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.console.RunWatcher;
import dev.proofload.engine.Run;
import dev.proofload.metrics.Event;
import dev.proofload.report.export.RunExports;
import dev.proofload.report.history.RunCharts;
import dev.proofload.report.run.RunReports;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.runfolder.RunWriter;
import dev.proofload.spi.RunKind;
import dev.proofload.store.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs a plan for the command line: the live view, run folder, summary and exit status. */
public record CliRunner(
    Terminal console, Interrupts interrupts, Path home, List<RunWatcher> extraWatchers) {
  public int run(Plan plan, OutputOptions output) {
    return run(plan, new Run(plan), output, Optional.empty());
  }

  public int run(Plan plan, Run run, OutputOptions output, Optional<RegressionGate> gate) {
    RunExports.check(output.markdown().stream().toList());
    try (RunWatchers watchers = new RunWatchers(console, extraWatchers)) {
      watchers.open(output);
      int status = run(plan, run, output, gate, watchers);
      watchers.linger(interrupts);
      return status;
    }
  }

  private int run(
      Plan plan,
      Run run,
      OutputOptions output,
      Optional<RegressionGate> gate,
      RunWatchers watchers) {
    stopOnInterrupt(run);
    RunInfo info = RunInfo.of(plan);
    RunWriter writer =
        output.claimFolder(
            gate.map(it -> info.comparedWith(it.reference().name())).orElse(info), home);
    RunCharts runCharts = new RunCharts();
    watchers.forEach(watcher -> watcher.begin(plan, run, writer.folder(), runCharts));
    Analysis analysis = Analysis.of(RunKind.of(plan));
    Answer answer;
    try (var view =
        new LiveView(console, plan.title(), output.showUsers() ? run::users : List::of)) {
      var checkpoints = SoakCheckpoints.of(writer.folder(), runCharts, analysis, view::print);
      answer =
          analysis.answer(
              writer.record(
                  run,
                  runCharts
                      .andThen(analysis)
                      .andThen(view)
                      .andThen(checkpoints)
                      .andThen(watchers)));
    }
    if (writer.writeError().isPresent()) {
      answer = AmendedAnswer.unfinished(answer, writer.writeError().get());
    }
    Optional<ComparisonOutput> comparison =
        gate.map(it -> ComparisonOutput.of(it.compare(writer.folder())));
    if (comparison.isPresent()) {
      answer =
          AmendedAnswer.withComparison(answer, Json.MAPPER.valueToTree(comparison.get().data()));
    }
    VerdictFiles files =
        new VerdictFiles(writer.folder(), runCharts, comparison, output.markdown());
    Result result = publish(answer, files, output, run).result();
    watchers.forEach(watcher -> watcher.end(result));
    return exitCode(result);
  }

  /**
   * Writes the files before it prints, because a file that cannot be written changes the verdict.
   */
  private Answer publish(Answer found, VerdictFiles files, OutputOptions output, Run run) {
    Answer answer = files.write(found, console::printError);
    SummaryPrinter summary = new SummaryPrinter(console);
    summary.print(answer);
    if (output.showUsers()) {
      summary.users(run.users());
    }
    files.comparison().ifPresent(comparisonOutput -> comparisonOutput.show(console));
    files.pages().forEach(summary::reportPath);
    if (output.json()) {
      console.printJson(answer.summary());
    }
    return console
        .outputError()
        .filter(why -> answer.result().passed())
        .map(
            why ->
                AmendedAnswer.unfinished(answer, "Cannot write to standard output: " + why + "."))
        .map(unfinished -> files.write(unfinished, console::printError))
        .orElse(answer);
  }

  /** Prints the result of a saved run, and rewrites its reports if the folder is writable. */
  public int report(RunFolder folder, boolean json, Consumer<Answer> exports) {
    RunCharts runCharts = new RunCharts();
    Answer found = RunReports.read(folder, runCharts);
    VerdictFiles files = new VerdictFiles(folder, runCharts, Optional.empty(), Optional.empty());
    boolean readOnly = !Files.isWritable(folder.path());
    Answer answer = readOnly ? found : files.write(found, console::printError);
    exports.accept(answer);
    SummaryPrinter summary = new SummaryPrinter(console);
    summary.print(answer);
    if (readOnly) {
      console.err().println("\nThe folder is read-only, so its reports were not written again.");
    } else {
      files.pages().forEach(summary::reportPath);
    }
    if (json) {
      console.printJson(answer.summary());
    }
    return ExitCode.of(answer.result().verdict());
  }

  /** Stops the run gracefully on Ctrl-C, or when the user's code calls {@code System.exit}. */
  public void stopOnInterrupt(Run run) {
    interrupts.onFirst(
        () -> {
          run.stop(new Event(Event.Kind.INTERRUPTED, "The run was interrupted."));
          console.err().println("\nStopping. Press Ctrl-C again to quit at once, with no report.");
        });
    Thread runner = Thread.currentThread();
    interrupts.onExitCall(
        sentence -> {
          run.stop(Event.fault(sentence + " To fail an iteration, throw an exception."));
          return !Thread.currentThread().equals(runner);
        });
  }

  /** A Ctrl-C that came too late to cut the run short does not hide its verdict. */
  public int exitCode(Result result) {
    return interrupts.interrupted() && !result.complete()
        ? ExitCode.INTERRUPTED
        : ExitCode.of(result.concluded().verdict());
  }
}
