package dev.proofload.report;

import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.judge.Ledger;
import dev.proofload.store.RunFolder;
import dev.proofload.store.RunInfo;
import dev.proofload.text.Text;
import java.nio.file.Path;

/** Writes a run folder's derived files: the summary, the JUnit file and the page. */
public final class Reports {
  private static final String PAGE = "report.html";

  private Reports() {}

  /** Derives them from the folder's own two files, in one pass. */
  public static Answer rebuild(RunFolder folder) {
    Ledger ledger = new Ledger();
    History history = new History();
    Analysis analysis = Analysis.of(folder.info().kind());
    folder.read(ledger.andThen(history).andThen(analysis));
    Answer answer = analysis.answer(ledger.result());
    write(folder, answer, history);
    return answer;
  }

  /** Writes them for a run whose entries have just gone by, so that it is not read again. */
  public static void write(RunFolder folder, Answer answer, History history) {
    folder.writeSummary(answer.summary());
    folder.write("junit.xml", JunitXml.of(title(folder.info()), answer));
    if (answer instanceof SoakAnswer soak) {
      folder.write("history.csv", HistoryCsv.of(soak.series()));
    }
    folder.write(PAGE, RunPage.of(folder.info(), answer, history).html());
  }

  public static Path page(RunFolder folder) {
    return folder.path().resolve(PAGE);
  }

  static String title(RunInfo info) {
    return info.title().isEmpty() ? "Load test" : Text.plain(info.title());
  }
}
