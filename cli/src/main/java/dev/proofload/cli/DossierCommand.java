package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.cli.options.CriteriaOptions;
import dev.proofload.cli.terminal.Summary;
import dev.proofload.store.RunFolder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that sends no load, and draws an answer from runs that are kept. */
abstract class DossierCommand extends Subcommand {
  @Mixin CriteriaOptions criteria = new CriteriaOptions();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Writes the answer there as HTML, Markdown, CSV and JSON.")
  @Nullable Path out;

  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "Prints markdown, csv, html or json, and nothing else, to stdout.")
  Dossier.@Nullable Format format;

  @Option(names = "--json", description = "The same as --format json.")
  boolean json;

  final void publish(Dossier dossier) {
    if (out != null && RunFolder.isAt(out)) {
      // A comparison in a run's folder is part of that run's verdict.
      throw new BadInput("%s is a run's folder. Give --out another.".formatted(out));
    }
    Path page = out == null ? null : dossier.keep(out);
    Dossier.Format printed = json ? Dossier.Format.JSON : format;
    if (printed != null) {
      console().out().print(dossier.as(printed));
      console().reserveForJson();
    }
    dossier.show(console());
    if (page != null) {
      new Summary(console()).report(page);
    }
  }
}
