package dev.proofload.cli;

import dev.proofload.BadInput;
import dev.proofload.analysis.Amended;
import dev.proofload.analysis.Answer;
import dev.proofload.report.Exports;
import dev.proofload.report.History;
import dev.proofload.report.Page;
import dev.proofload.report.Reports;
import dev.proofload.store.FileTrouble;
import dev.proofload.store.RunFolder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The files that state a run's verdict. Those that can be written all state the same one. */
record RunFiles(
    RunFolder folder, History history, Optional<Dossier> comparison, Optional<Path> markdown) {

  /** Writes them, and gives the answer that they hold, which is no pass if one is missing. */
  Answer write(Answer answer, Consumer<String> complaints) {
    List<BadInput> troubles = attempt(answer);
    if (troubles.isEmpty()) {
      return answer;
    }
    troubles.forEach(trouble -> complaints.accept(String.valueOf(trouble.getMessage())));
    BadInput first = troubles.getFirst();
    // Neither the pass that was just written nor an earlier verdict may outlast a second failure.
    Stream.concat(Reports.files(folder).stream(), markdown.stream())
        .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
        .forEach(file -> FileTrouble.remove(file, first));
    Answer unfinished = Amended.unfinished(answer, String.valueOf(first.getMessage()));
    var unused = attempt(unfinished);
    return unfinished;
  }

  /** The pages that there are to open. */
  List<Path> pages() {
    return Stream.concat(
            Stream.of(Reports.page(folder)),
            comparison.stream().map(dossier -> dossier.file(folder.path(), Dossier.Format.HTML)))
        .filter(Files::isRegularFile)
        .toList();
  }

  private List<BadInput> attempt(Answer answer) {
    Page[] others = comparison.stream().map(Dossier::brief).toArray(Page[]::new);
    return Stream.<Runnable>of(
            () -> comparison.ifPresent(dossier -> dossier.keep(folder)),
            () -> Reports.write(folder, answer, history),
            () -> markdown.ifPresent(file -> Exports.markdown(folder, answer, file, others)))
        .flatMap(write -> troubleOf(write).stream())
        .toList();
  }

  private static Optional<BadInput> troubleOf(Runnable write) {
    try {
      write.run();
      return Optional.empty();
    } catch (BadInput e) {
      return Optional.of(e);
    }
  }
}
