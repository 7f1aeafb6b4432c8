package dev.proofload.cli.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.cli.terminal.SummaryPrinter;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.report.CsvFormat;
import dev.proofload.report.MarkdownFormat;
import dev.proofload.report.Page;
import dev.proofload.report.Table;
import dev.proofload.report.compare.ComparisonCsv;
import dev.proofload.report.compare.ComparisonPage;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The result of comparing several runs, in each output format.
 *
 * @param name the base name of its files
 * @param brief the part of the page that a terminal shows
 */
public record ComparisonOutput(String name, Page page, Page brief, Table csvTable, Object data) {
  /** The formats that can be printed or written to a file. */
  public enum Format {
    HTML("html"),
    MARKDOWN("md"),
    CSV("csv"),
    JSON("json");

    private final String extension;

    Format(String extension) {
      this.extension = extension;
    }
  }

  public static ComparisonOutput of(Comparison comparison) {
    ComparisonPage page = new ComparisonPage(comparison);
    return new ComparisonOutput(
        "comparison", page.page(), page.brief(), ComparisonCsv.of(comparison), comparison);
  }

  public String render(Format format) {
    return switch (format) {
      case HTML -> page.html();
      case MARKDOWN -> MarkdownFormat.of(page);
      case CSV -> CsvFormat.of(csvTable);
      case JSON -> Json.pretty(data);
    };
  }

  public void show(Terminal console) {
    SummaryPrinter summary = new SummaryPrinter(console);
    console.out().printf("%n%s: %s%n", brief.title(), brief.subtitle());
    summary.verdict(brief.verdict(), brief.tone(), brief.reason());
    brief.sections().forEach(summary::section);
  }

  Path file(Path folder, Format format) {
    return folder.resolve(name + "." + format.extension);
  }

  /**
   * Writes each format into a run's folder, whole or not at all, since the run's verdict depends on
   * these files.
   */
  void write(RunFolder run) {
    // The JSON is written first, because the verdict is rebuilt from it.
    for (Format format : List.of(Format.values()).reversed()) {
      run.write(name + "." + format.extension, render(format));
    }
  }

  /** Writes each format, replacing earlier files, and returns the page's path. */
  public Path write(Path folder) {
    try {
      Files.createDirectories(folder);
      for (Format format : Format.values()) {
        Files.write(file(folder, format), render(format).getBytes(UTF_8));
      }
      return file(folder, Format.HTML);
    } catch (IOException e) {
      throw new BadInput(
          "Cannot write the %s to %s: %s. Give --out another folder."
              .formatted(name, folder, FileErrors.of(e)),
          e);
    }
  }
}
