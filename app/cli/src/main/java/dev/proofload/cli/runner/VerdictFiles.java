package dev.proofload.cli.runner;

import dev.proofload.BadInput;
import dev.proofload.analysis.AmendedAnswer;
import dev.proofload.analysis.Answer;
import dev.proofload.report.Page;
import dev.proofload.report.export.RunExports;
import dev.proofload.report.history.RunCharts;
import dev.proofload.report.run.RunReports;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.store.FileErrors;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The files that state a run's verdict. Those that can be written all state the same one. */
record VerdictFiles(
    RunFolder folder,
    RunCharts history,
    Optional<ComparisonOutput> comparison,
    Optional<Path> markdown) {

  /**
   * Writes the files, and returns the result that they state. It is not a pass if any file could
   * not be written.
   */
  Answer write(Answer answer, Consumer<String> onError) {
    List<BadInput> errors = tryWrite(answer);
    if (errors.isEmpty()) {
      return answer;
    }
    errors.forEach(error -> onError.accept(String.valueOf(error.getMessage())));
    BadInput first = errors.getFirst();
    // If this write fails too, no file may be left that states a pass or an earlier verdict.
    Stream.concat(RunReports.files(folder).stream(), markdown.stream())
        .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
        .forEach(file -> FileErrors.remove(file, first));
    Answer unfinished = AmendedAnswer.unfinished(answer, String.valueOf(first.getMessage()));
    var unused = tryWrite(unfinished);
    return unfinished;
  }

  /** The report pages that can be opened. */
  List<Path> pages() {
    return Stream.concat(
            Stream.of(RunReports.page(folder)),
            comparison.stream()
                .map(
                    comparisonOutput ->
                        comparisonOutput.file(folder.path(), ComparisonOutput.Format.HTML)))
        .filter(Files::isRegularFile)
        .toList();
  }

  private List<BadInput> tryWrite(Answer answer) {
    Page[] others = comparison.stream().map(ComparisonOutput::brief).toArray(Page[]::new);
    return Stream.<Runnable>of(
            () -> comparison.ifPresent(comparisonOutput -> comparisonOutput.write(folder)),
            () -> RunReports.write(folder, answer, history),
            () -> markdown.ifPresent(file -> RunExports.markdown(folder, answer, file, others)))
        .flatMap(write -> errorOf(write).stream())
        .toList();
  }

  private static Optional<BadInput> errorOf(Runnable write) {
    try {
      write.run();
      return Optional.empty();
    } catch (BadInput e) {
      return Optional.of(e);
    }
  }
}
