package dev.proofload.report.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.analysis.Answer;
import dev.proofload.report.CsvFormat;
import dev.proofload.report.MarkdownFormat;
import dev.proofload.report.Page;
import dev.proofload.report.run.CiSummary;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.store.FileErrors;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes a run in the forms that other tools read. Each replaces the file that it is given. */
public final class RunExports {
  private static final Set<String> RESERVED_NAMES =
      Set.of(
          "run.json",
          "intervals.jsonl",
          "summary.json",
          "report.html",
          "junit.xml",
          "comparison.json");

  private RunExports() {}

  /** Refuses a file that cannot be written, or that belongs to a run, before any work is done. */
  public static void check(List<Path> files) {
    Set<Path> seen = new HashSet<>();
    for (Path file : files) {
      check(file);
      if (!seen.add(file.toAbsolutePath().normalize())) {
        throw new BadInput("%s is given twice. Give each form its own file.".formatted(file));
      }
    }
  }

  private static void check(Path file) {
    if (Files.isDirectory(file)) {
      throw new BadInput("%s is a folder. Give a file's name.".formatted(file));
    }
    try {
      Path real = Files.isRegularFile(file) ? file.toRealPath() : file.toAbsolutePath();
      if (RESERVED_NAMES.contains(String.valueOf(real.getFileName()))) {
        throw new BadInput("%s is the name of a run's own file. Give another.".formatted(file));
      }
      Path existing = real;
      while (!Files.exists(existing) && existing.getParent() != null) {
        existing = existing.getParent();
      }
      if (!Files.isWritable(existing) || !(existing.equals(real) || Files.isDirectory(existing))) {
        throw cannotWrite(file, existing + " is read-only, or is in the way");
      }
    } catch (IOException e) {
      throw cannotWrite(file, FileErrors.of(e));
    }
  }

  /**
   * The verdict and the tables behind it, for a CI job's summary.
   *
   * @param others answers that also decide the job, such as a comparison
   */
  public static void markdown(RunFolder run, Answer answer, Path file, Page... others) {
    List<String> pages =
        Stream.concat(Stream.of(CiSummary.of(run.info(), answer)), Stream.of(others))
            .map(MarkdownFormat::of)
            .toList();
    write(file, out -> out.print(String.join("\n", pages)));
  }

  /** A row for each step. */
  public static void csv(Answer answer, Path file) {
    write(file, out -> out.print(CsvFormat.of(RunCsv.steps(answer.result()))));
  }

  /** A row for each step in each second. */
  public static void csvSeconds(RunFolder run, Path file) {
    write(file, out -> RunCsv.writeSeconds(run, out));
  }

  /** A histogram for each step in each measured second. */
  public static void histogramLog(RunFolder run, Path file) {
    write(file, out -> HistogramLog.write(run, out));
  }

  private static void write(Path file, Consumer<PrintStream> content) {
    check(file);
    try {
      Path parent = file.getParent();
      if (parent != null && !Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      var bytes = new BufferedOutputStream(Files.newOutputStream(file));
      try (PrintStream out = new PrintStream(bytes, false, UTF_8)) {
        content.accept(out);
        if (out.checkError()) {
          throw cannotWrite(file, "the disk may be full");
        }
      }
    } catch (IOException e) {
      throw cannotWrite(file, FileErrors.of(e));
    }
  }

  private static BadInput cannotWrite(Path file, String cause) {
    return new BadInput("Cannot write %s: %s. Give another file.".formatted(file, cause));
  }
}
