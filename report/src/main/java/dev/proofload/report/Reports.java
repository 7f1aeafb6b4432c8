package dev.proofload.report;

import dev.proofload.analysis.Amended;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.judge.Ledger;
import dev.proofload.store.RunFolder;
import dev.proofload.store.RunInfo;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Writes a run folder's derived files: the summary, the JUnit file and the page. */
public final class Reports {
  private static final String PAGE = "report.html";
  private static final String JUNIT = "junit.xml";

  private Reports() {}

  /** Derives them from what the folder keeps, in one pass. */
  public static Answer rebuild(RunFolder folder) {
    History history = new History();
    Answer answer = read(folder, history);
    write(folder, answer, history);
    return answer;
  }

  /** Fills the history and gives the answer, and writes nothing. */
  public static Answer read(RunFolder folder, History history) {
    Ledger ledger = new Ledger();
    Analysis analysis = Analysis.of(folder.info().kind());
    folder.read(ledger.andThen(history).andThen(analysis));
    Answer own = analysis.answer(ledger.result());
    Optional<JsonNode> comparison = folder.comparison();
    if (comparison.isPresent()) {
      return Amended.compared(own, comparison.get());
    }
    return folder.info().against() == null
        ? own
        : Amended.unfinished(own, "Its comparison with the reference is missing.");
  }

  /** Writes them for a run whose entries have just gone by, so that it is not read again. */
  public static void write(RunFolder folder, Answer answer, History history) {
    folder.writeSummary(answer.summary());
    folder.write(JUNIT, JunitXml.of(title(folder.info()), answer));
    if (answer.original() instanceof SoakAnswer soak) {
      folder.write("history.csv", HistoryCsv.of(soak.series()));
    }
    folder.write(PAGE, RunPage.of(folder.info(), answer, history).html());
  }

  /** The files that state the verdict. */
  public static List<Path> files(RunFolder folder) {
    return Stream.of("summary.json", JUNIT, PAGE).map(folder.path()::resolve).toList();
  }

  public static Path page(RunFolder folder) {
    return folder.path().resolve(PAGE);
  }

  static String title(RunInfo info) {
    return info.title().isEmpty() ? "Load test" : Text.plain(info.title());
  }
}
