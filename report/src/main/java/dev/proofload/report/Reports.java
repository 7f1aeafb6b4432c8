package dev.proofload.report;

import dev.proofload.BadInput;
import dev.proofload.Verdict;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.judge.Ledger;
import dev.proofload.store.Json;
import dev.proofload.store.RunFolder;
import dev.proofload.store.RunInfo;
import dev.proofload.text.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Writes a run folder's derived files: the summary, the JUnit file and the page. */
public final class Reports {
  private static final String PAGE = "report.html";

  private Reports() {}

  /** Derives them from the folder's own two files, in one pass. */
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
    return analysis.answer(ledger.result());
  }

  /** Writes them for a run whose entries have just gone by, so that it is not read again. */
  public static void write(RunFolder folder, Answer answer, History history) {
    folder.writeSummary(answer.summary());
    writeJunit(folder, answer);
    if (answer instanceof SoakAnswer soak) {
      folder.write("history.csv", HistoryCsv.of(soak.series()));
    }
    folder.write(PAGE, RunPage.of(folder.info(), answer, history).html());
  }

  /** Writes the JUnit file, with a test for the comparison if the folder keeps one. */
  public static void writeJunit(RunFolder folder, Answer answer) {
    Optional<Answer.Check> comparison =
        Optional.of(folder.path().resolve("comparison.json"))
            .filter(Files::isRegularFile)
            .map(Reports::comparison);
    folder.write("junit.xml", JunitXml.of(title(folder.info()), answer, comparison));
  }

  private static Answer.Check comparison(Path file) {
    try {
      JsonNode json = Json.MAPPER.readTree(file);
      String shift = json.required("verdict").asString();
      Verdict verdict =
          switch (shift) {
            case "same", "faster" -> Verdict.PASS;
            case "slower" -> Verdict.FAIL;
            default -> Verdict.INVALID;
          };
      return new Answer.Check(
          "comparison", verdict, shift + ": " + json.required("reason").asString());
    } catch (JacksonException e) {
      throw new BadInput("%s is damaged. Remove it, or compare again.".formatted(file), e);
    }
  }

  public static Path page(RunFolder folder) {
    return folder.path().resolve(PAGE);
  }

  static String title(RunInfo info) {
    return info.title().isEmpty() ? "Load test" : Text.plain(info.title());
  }
}
