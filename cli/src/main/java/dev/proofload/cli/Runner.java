package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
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
import dev.proofload.store.RunFolder;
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
    RunWriter writer = output.claimFolder(plan, home);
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
    boolean kept = keep(writer.folder(), answer, history);
    Summary summary = new Summary(console);
    summary.all(answer);
    if (output.showUsers()) {
      summary.users(run.users());
    }
    if (output.json() && (gate.isEmpty() || !kept)) {
      console.json(answer.summary());
    }
    if (!kept) {
      return Exit.unfinished(status(answer.result()));
    }
    summary.report(Reports.page(writer.folder()));
    watchers.each(watcher -> watcher.end(answer.result()));
    int status = status(answer.result());
    if (gate.isPresent()) {
      return gate.get().close(writer.folder(), answer, status, console, output);
    }
    output.markdown().ifPresent(file -> Exports.markdown(writer.folder(), answer, file));
    return status;
  }

  /**
   * Shows the answer of a run that is on disk, and writes its reports if the folder takes files.
   */
  int report(RunFolder folder, boolean json, Consumer<Answer> exports) {
    History history = new History();
    Answer answer = Reports.read(folder, history);
    boolean readOnly = !Files.isWritable(folder.path());
    boolean kept = !readOnly && keep(folder, answer, history);
    exports.accept(answer);
    Summary summary = new Summary(console);
    summary.all(answer);
    if (kept) {
      summary.report(Reports.page(folder));
    } else if (readOnly) {
      console.err().println("\nThe folder is read-only, so its reports were not written again.");
    }
    if (json) {
      console.json(answer.summary());
    }
    int status = Exit.of(answer.result().verdict());
    return kept || readOnly ? status : Exit.unfinished(status);
  }

  /** A full disk must not take the answer with it. */
  private boolean keep(RunFolder folder, Answer answer, History history) {
    try {
      Reports.write(folder, answer, history);
      return true;
    } catch (BadInput e) {
      console.complain(String.valueOf(e.getMessage()));
      return false;
    }
  }

  void stopOnInterrupt(Run run) {
    interrupts.onFirst(
        () -> {
          run.stop(new Event(Event.Kind.INTERRUPTED, "The run was interrupted."));
          console.err().println("\nStopping. Press Ctrl-C again to quit at once, with no report.");
        });
  }

  int status(Result result) {
    if (interrupts.happened()) {
      return Exit.INTERRUPTED;
    }
    return result.passed() && !result.complete() ? Exit.INVALID : Exit.of(result.verdict());
  }
}
