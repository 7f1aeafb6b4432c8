package dev.proofload.cli;

import dev.proofload.Kind;
import dev.proofload.Rule;
import dev.proofload.cli.options.OutputOptions;
import dev.proofload.importers.results.Log;
import dev.proofload.store.FileTrouble;
import dev.proofload.store.RunInfo;
import dev.proofload.store.RunWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the imports of other tools' results share: the rules, the run folder and the summary. */
abstract class ImportLogCommand extends Subcommand {
  static final String TIME_FORMAT =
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

  abstract Log read();

  Kind kind(Log log) {
    return Kind.RUN;
  }

  @Override
  public final Integer call() {
    reserveForJson(json);
    List<Rule> rules = Log.rules(require);
    RunWriter writer;
    try (Log log = FileTrouble.withinHeap(file, this::read)) {
      RunInfo info = log.info(kind(log), labels, rules);
      writer = OutputOptions.claim(out, path -> RunWriter.create(path, info));
      writer.keep(history -> log.replay(rules, history));
    }
    return runner().report(writer.folder(), json, answer -> {});
  }
}
