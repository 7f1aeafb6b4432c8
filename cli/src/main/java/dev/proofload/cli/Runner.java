package dev.proofload.cli;

import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.analysis.Amended;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.cli.terminal.Console;
import dev.proofload.cli.terminal.LiveView;
import dev.proofload.cli.terminal.Summary;
import dev.proofload.console.Watcher;
import dev.proofload.engine.Run;
import dev.proofload.figures.Event;
import dev.proofload.report.Exports;
import dev.proofload.report.History;
import dev.proofload.report.Reports;
import dev.proofload.store.Json;
import dev.proofload.store.RunFolder;
import dev.proofload.store.RunInfo;
import dev.proofload.store.RunWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Takes a plan through a run as a person sees it: live view, folder, summary and exit status. */
record Runner(Console console, Interrupts interrupts, Path home, List<Watcher> watching) {
  int run(Plan plan, OutputOptions output) {
    return run(plan, new Run(plan), output, Optional.empty());
  }

  int run(Plan plan, Run run, OutputOptions output, Optional<Gate> gate) {
    Exports.check(output.markdown().stream().toList());
    try (Watchers watchers = new Watchers(console, watching)) {
      watchers.open(output);
      int status = run(plan, run, output, gate, watchers);
      watchers.linger(interrupts);
      return status;
    }
  }

  private int run(
      Plan plan, Run run, OutputOptions output, Optional<Gate> gate, Watchers watchers) {
    stopOnInterrupt(run);
    RunInfo info = RunInfo.of(plan);
    RunWriter writer =
        output.claimFolder(
            gate.map(it -> info.comparedWith(it.reference().name())).orElse(info), home);
    History history = new History();
    watchers.each(watcher -> watcher.begin(plan, run, writer.folder(), history));
    Analysis analysis = Analysis.of(plan.kind());
    Answer answer;
    try (var view =
        new LiveView(console, plan.title(), output.showUsers() ? run::users : List::of)) {
      var checkpoints = Checkpoints.of(writer.folder(), history, analysis, view::print);
      answer =
          analysis.answer(
              writer.keep(
                  run,
                  history.andThen(analysis).andThen(view).andThen(checkpoints).andThen(watchers)));
    }
    if (writer.trouble().isPresent()) {
      answer = Amended.unfinished(answer, writer.trouble().get());
    }
    Optional<Dossier> comparison = gate.map(it -> Dossier.of(it.compare(writer.folder())));
    if (comparison.isPresent()) {
      answer = Amended.compared(answer, Json.MAPPER.valueToTree(comparison.get().data()));
    }
    RunFiles files = new RunFiles(writer.folder(), history, comparison, output.markdown());
    Result result = publish(answer, files, output, run).result();
    watchers.each(watcher -> watcher.end(result));
    return status(result);
  }

  /** Writes before it shows, because a file that cannot be written changes the verdict. */
  private Answer publish(Answer found, RunFiles files, OutputOptions output, Run run) {
    Answer answer = files.write(found, console::complain);
    Summary summary = new Summary(console);
    summary.all(answer);
    if (output.showUsers()) {
      summary.users(run.users());
    }
    files.comparison().ifPresent(dossier -> dossier.show(console));
    files.pages().forEach(summary::report);
    if (output.json()) {
      console.json(answer.summary());
    }
    return console
        .lostOutput()
        .filter(why -> answer.result().passed())
        .map(why -> Amended.unfinished(answer, "Cannot write to standard output: " + why + "."))
        .map(unfinished -> files.write(unfinished, console::complain))
        .orElse(answer);
  }

  /**
   * Shows the answer of a run that is on disk, and writes its reports if the folder takes files.
   */
  int report(RunFolder folder, boolean json, Consumer<Answer> exports) {
    History history = new History();
    Answer found = Reports.read(folder, history);
    RunFiles files = new RunFiles(folder, history, Optional.empty(), Optional.empty());
    boolean readOnly = !Files.isWritable(folder.path());
    Answer answer = readOnly ? found : files.write(found, console::complain);
    exports.accept(answer);
    Summary summary = new Summary(console);
    summary.all(answer);
    if (readOnly) {
      console.err().println("\nThe folder is read-only, so its reports were not written again.");
    } else {
      files.pages().forEach(summary::report);
    }
    if (json) {
      console.json(answer.summary());
    }
    return Exit.of(answer.result().verdict());
  }

  /** Ends the run in good order at Ctrl-C, or when the user's code calls {@code System.exit}. */
  void stopOnInterrupt(Run run) {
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
  int status(Result result) {
    return interrupts.happened() && !result.complete()
        ? Exit.INTERRUPTED
        : Exit.of(result.concluded().verdict());
  }
}
