package dev.proofload.cli.command.imports;

import dev.proofload.cli.command.Subcommand;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.importers.results.ImportedLog;
import dev.proofload.rules.Rule;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.runfolder.RunWriter;
import dev.proofload.spi.RunKind;
import dev.proofload.store.FileErrors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the imports of other tools' results share: the rules, the run folder and the summary. */
abstract class ImportResultsCommand extends Subcommand {
  static final String TIME_FORMAT_HELP =
      "The timestamps' pattern, as in 'dd/MM/yyyy HH:mm:ss', where their look does not tell.";

  @Parameters(paramLabel = "FILE", description = "The log.")
  Path file = Path.of("");

  @Option(
      names = "--out",
      paramLabel = "RUN",
      description = "A new folder for the run (default proofload-runs/TIME).")
  @Nullable Path out;

  @Option(
      names = "--require",
      paramLabel = "RULE",
      description = "Must hold for a pass, as in 'p99 < 200ms'. Repeats.")
  List<String> require = new ArrayList<>();

  @Option(
      names = "--label",
      paramLabel = "NAME=VALUE",
      description = "Marks the run, as with the release under test. Repeats.")
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(names = "--json", description = "Prints the result as JSON, and nothing else, to stdout.")
  boolean json;

  abstract ImportedLog read();

  RunKind kind(ImportedLog log) {
    return RunKind.RUN;
  }

  @Override
  public final Integer call() {
    reserveForJson(json);
    List<Rule> rules = ImportedLog.rules(require);
    RunWriter writer;
    try (ImportedLog log = FileErrors.withinHeap(file, this::read)) {
      RunInfo info = log.info(kind(log), labels, rules);
      writer = OutputOptions.claim(out, path -> RunWriter.create(path, info));
      writer.record(history -> log.replay(rules, history));
    }
    return runner().report(writer.folder(), json, answer -> {});
  }
}
