package dev.proofload.report.run;

import dev.proofload.analysis.AmendedAnswer;
import dev.proofload.analysis.Analysis;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.report.history.RunCharts;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Writes a run folder's derived files: the summary, the JUnit file and the page. */
public final class RunReports {
  private static final String PAGE = "report.html";
  private static final String JUNIT = "junit.xml";

  private RunReports() {}

  /** Derives them from what the folder keeps, in one pass. */
  public static Answer rebuild(RunFolder folder) {
    RunCharts runCharts = new RunCharts();
    Answer answer = read(folder, runCharts);
    write(folder, answer, runCharts);
    return answer;
  }

  /** Fills {@code runCharts} and returns the answer, without writing anything. */
  public static Answer read(RunFolder folder, RunCharts runCharts) {
    ResultAggregator aggregator = new ResultAggregator();
    Analysis analysis = Analysis.of(folder.info().kind());
    folder.read(aggregator.andThen(runCharts).andThen(analysis));
    Answer own = analysis.answer(aggregator.result());
    Optional<JsonNode> comparison = folder.comparison();
    if (comparison.isPresent()) {
      return AmendedAnswer.withComparison(own, comparison.get());
    }
    return folder.info().against() == null
        ? own
        : AmendedAnswer.unfinished(own, "Its comparison with the reference is missing.");
  }

  /** Writes the files for a run that has just ended, without reading its history again. */
  public static void write(RunFolder folder, Answer answer, RunCharts runCharts) {
    folder.writeSummary(answer.summary());
    folder.write(JUNIT, JunitXml.of(title(folder.info()), answer));
    if (answer.original() instanceof SoakAnswer soak) {
      folder.write("history.csv", SoakHistoryCsv.of(soak.series()));
    }
    folder.write(PAGE, RunPage.of(folder.info(), answer, runCharts).html());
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
