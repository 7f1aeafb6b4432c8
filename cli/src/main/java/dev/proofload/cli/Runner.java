package dev.proofload.cli;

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
import dev.proofload.store.RunWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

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
    Summary summary = new Summary(console);
    try {
      Reports.write(writer.folder(), answer, history);
    } finally {
      // A full disk must not take the answer with it.
      summary.all(answer);
      if (output.showUsers()) {
        summary.users(run.users());
      }
      if (output.json() && gate.isEmpty()) {
        console.json(answer.summary());
      }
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
