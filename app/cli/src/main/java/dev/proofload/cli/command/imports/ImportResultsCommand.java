package dev.proofload.cli.command.imports;

import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.JsonOption;
import dev.proofload.cli.options.LabelOption;
import dev.proofload.cli.options.RequireOption;
import dev.proofload.cli.options.RunFolderOption;
import dev.proofload.importers.results.ImportedLog;
import dev.proofload.rules.Rule;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.runfolder.RunWriter;
import dev.proofload.spi.RunKind;
import dev.proofload.store.FileErrors;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The base of the commands that import results: the rules, the run folder and the summary. */
abstract class ImportResultsCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The log.")
  Path file = Path.of("");

  @Mixin RunFolderOption folder = new RunFolderOption();

  @Mixin RequireOption require = new RequireOption();

  @Mixin LabelOption labels = new LabelOption();

  @Mixin JsonOption json = new JsonOption();

  abstract ImportedLog read();

  RunKind kind(ImportedLog log) {
    return RunKind.RUN;
  }

  @Override
  public final Integer call() {
    reserveForJson(json.isSet());
    List<Rule> rules = ImportedLog.rules(require.rules());
    RunWriter writer;
    try (ImportedLog log = FileErrors.withinHeap(file, this::read)) {
      RunInfo info = log.info(kind(log), labels.byName(), rules);
      writer = folder.claim(info, Path.of(""));
      writer.record(history -> log.replay(rules, history));
    }
    return runner().report(writer.folder(), json.isSet(), answer -> {});
  }
}
