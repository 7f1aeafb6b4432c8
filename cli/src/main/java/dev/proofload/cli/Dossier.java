package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.cli.terminal.Console;
import dev.proofload.cli.terminal.Summary;
import dev.proofload.report.ComparisonPage;
import dev.proofload.report.ComparisonSheet;
import dev.proofload.report.Csv;
import dev.proofload.report.Markdown;
import dev.proofload.report.Page;
import dev.proofload.report.Table;
import dev.proofload.store.FileTrouble;
import dev.proofload.store.Json;
import dev.proofload.store.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * An answer that is drawn from several runs, in each of its forms.
 *
 * @param name of its files
 * @param brief what a terminal shows of the page
 */
record Dossier(String name, Page page, Page brief, Table sheet, Object data) {
  /** What can be printed, and kept in a file. */
  enum Format {
    HTML("html"),
    MARKDOWN("md"),
    CSV("csv"),
    JSON("json");

    private final String extension;

    Format(String extension) {
      this.extension = extension;
    }
  }

  static Dossier of(Comparison comparison) {
    ComparisonPage page = new ComparisonPage(comparison);
    return new Dossier(
        "comparison", page.page(), page.brief(), ComparisonSheet.of(comparison), comparison);
  }

  String as(Format format) {
    return switch (format) {
      case HTML -> page.html();
      case MARKDOWN -> Markdown.of(page);
      case CSV -> Csv.of(sheet);
      case JSON -> Json.pretty(data);
    };
  }

  void show(Console console) {
    Summary summary = new Summary(console);
    console.out().printf("%n%s: %s%n", brief.title(), brief.subtitle());
    summary.verdict(brief.verdict(), brief.tone(), brief.reason());
    brief.sections().forEach(summary::section);
  }

  Path file(Path folder, Format format) {
    return folder.resolve(name + "." + format.extension);
  }

  /** Writes each format in a run's folder, whole or not at all, since its verdict reads them. */
  void keep(RunFolder run) {
    // The JSON goes first, as the one that the verdict is rebuilt from.
    for (Format format : List.of(Format.values()).reversed()) {
      run.write(name + "." + format.extension, as(format));
    }
  }

  /** Writes each format, in place of an earlier one, and gives the page's path. */
  Path keep(Path folder) {
    try {
      Files.createDirectories(folder);
      for (Format format : Format.values()) {
        Files.write(file(folder, format), as(format).getBytes(UTF_8));
      }
      return file(folder, Format.HTML);
    } catch (IOException e) {
      throw new BadInput(
          "Cannot write the %s to %s: %s. Give --out another folder."
              .formatted(name, folder, FileTrouble.of(e)),
          e);
    }
  }
}
