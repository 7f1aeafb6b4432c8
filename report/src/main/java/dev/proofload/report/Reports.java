package dev.proofload.report;

import dev.proofload.Result;
import dev.proofload.judge.Ledger;
import dev.proofload.store.RunFolder;
import dev.proofload.store.RunInfo;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.List;

/** Writes a run folder's derived files: the summary, the JUnit file and the page. */
public final class Reports {
  private static final String PAGE = "report.html";

  private Reports() {}

  /** Derives them from the folder's own two files, in one pass. */
  public static Result rebuild(RunFolder folder) {
    Ledger ledger = new Ledger();
    History history = new History();
    folder.read(ledger.andThen(history));
    Result result = ledger.result();
    write(folder, result, history, List.of());
    return result;
  }

  /**
   * Writes them for a run whose entries have just gone by, so that it is not read again.
   *
   * @param particular what this kind of run adds to the page
   */
  public static void write(
      RunFolder folder, Result result, History history, List<Section> particular) {
    folder.writeSummary(result);
    folder.write("junit.xml", JunitXml.of(title(folder.info()), result));
    folder.write(PAGE, RunPage.of(folder.info(), result, history, particular).html());
  }

  public static Path page(RunFolder folder) {
    return folder.path().resolve(PAGE);
  }

  static String title(RunInfo info) {
    return info.title().isEmpty() ? "Load test" : Text.plain(info.title());
  }
}
