package dev.proofload.report.export;

import static dev.proofload.report.SyntheticRuns.HOSTILE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.scale.Sweep;
import dev.proofload.report.SyntheticRuns;
import dev.proofload.report.run.RunReports;
import dev.proofload.runfolder.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunExportsTest {
  private static final List<String> STEPS = List.of("GET /a,b", "GET /a b", "=1+1", HOSTILE);
  @TempDir Path folder;
  private RunFolder run;
  private Answer answer;

  private Path play(Plan plan, List<String> steps) {
    run = SyntheticRuns.simulate(folder.resolve("run"), plan.describedAs(HOSTILE, ""), steps);
    answer = RunReports.rebuild(run);
    return folder.resolve("new/export");
  }

  private static List<NamedCsvRecord> rows(Path file) throws IOException {
    try (var csv = CsvReader.builder().ofNamedCsvRecord(file)) {
      return csv.stream().toList();
    }
  }

  private static Document rendered(Path file) throws IOException {
    var tables = List.of(TablesExtension.create());
    var parsed = Parser.builder().extensions(tables).build().parse(Files.readString(file));
    String html = HtmlRenderer.builder().extensions(tables).build().render(parsed);
    return Jsoup.parse(html.replace("\u200b", ""));
  }

  @Test
  void hdrHistogramReadsTheLogBackToTheSamePercentiles() throws IOException {
    Path file = play(SyntheticRuns.staged("hold"), STEPS);
    RunExports.histogramLog(run, file);
    Map<String, Histogram> sums = new LinkedHashMap<>();
    try (var log = new HistogramLogReader(file.toFile())) {
      for (var next = log.nextIntervalHistogram();
          next != null;
          next = log.nextIntervalHistogram()) {
        sums.computeIfAbsent("" + next.getTag(), tag -> new Histogram(3)).add((Histogram) next);
      }
    }
    assertThat(sums.keySet()).hasSize(5).startsWith("null", "GET_/a_b", "GET_/a_b~2", "=1+1");
    List<Result.Step> steps = new ArrayList<>(answer.result().steps());
    steps.addFirst(answer.result().total());
    for (Histogram sum : sums.values()) {
      Result.Step step = steps.removeFirst();
      Result.Latency time = step.latencyMs();
      assertThat(sum.getTotalCount()).isEqualTo(step.count() - step.failed());
      assertThat(List.of(50.0, 90.0, 99.0, 99.9))
          .map(percent -> sum.getValueAtPercentile(percent) / 1e6)
          .containsExactly(time.p50(), time.p90(), time.p99(), time.p999());
      assertThat(sum.getMaxValue() / 1e6).isCloseTo(time.max(), withinPercentage(0.1));
    }
  }

  @Test
  void csvHasEachStepOfEachPhaseAndNoFormula() throws IOException {
    Path file = play(Sweep.of(1, 2).over(SyntheticRuns.idle(Load.users(1, ofSeconds(2)))), STEPS);
    RunExports.csv(answer, file);
    List<NamedCsvRecord> rows = rows(file);
    assertThat(rows).map(row -> row.getField("phase")).hasSize(15).containsOnly("all", "1", "2");
    assertThat(rows)
        .map(row -> row.getField("name"))
        .startsWith("", "GET /a,b", "GET /a b", "'=1+1");
    assertThat(Double.parseDouble(rows.get(10).getField("p99_ms")))
        .isCloseTo(
            answer.result().phases().get(1).total().latencyMs().p99(), withinPercentage(0.001));
  }

  @Test
  void theSecondsAddUpToTheRun() throws IOException {
    Path file = play(SyntheticRuns.staged("=hold"), STEPS);
    RunExports.csvSeconds(run, file);
    List<NamedCsvRecord> rows = rows(file);
    assertThat(rows).hasSize(60 * 5);
    assertThat(rows.getLast().getFields()).startsWith("59.000", "60.000", "1", "'=hold", "step");
    assertThat(
            rows.stream()
                .filter(row -> row.getField("kind").equals("total"))
                .filter(row -> !row.getField("stage").equals("warm-up"))
                .mapToLong(row -> Long.parseLong(row.getField("count")))
                .sum())
        .isEqualTo(answer.result().total().count());
  }

  @Test
  void markdownOpensWithTheVerdictAndKeepsNamesAsText() throws IOException {
    Path file = play(SyntheticRuns.staged("hold").require("max < 100ms"), STEPS);
    RunExports.markdown(run, answer, file);
    Document page = rendered(file);
    assertThat(page.select("h1").text()).isEqualTo(HOSTILE);
    assertThat(page.select("p").get(1).text()).startsWith("FAIL 'max < 100ms' broke");
    assertThat(page.select("h2").eachText()).containsSubsequence("Rules", "Steps", "Errors");
    assertThat(page.select("td").eachText()).contains(HOSTILE, "HTTP 503");
    assertThat(page.select("a, img, script, em")).isEmpty();
  }

  @Test
  void markdownCutsALongTableAndKeepsItsTotal() throws IOException {
    List<String> many = IntStream.range(0, 120).mapToObj(n -> "step " + n).toList();
    Path file = play(SyntheticRuns.idle(Load.rate(1, ofSeconds(1))), many);
    RunExports.markdown(run, answer, file);
    assertThat(rendered(file).text()).contains("step 48", "total 120", "71 more rows");
    assertThat(run.path().resolve("report.html")).content().contains("Only the first 100 steps");
  }

  @Test
  void aRunsOwnFilesAreNeverOverwritten() throws IOException {
    play(SyntheticRuns.idle(Load.rate(1, ofSeconds(1))), STEPS);
    Path history = run.path().resolve("intervals.jsonl");
    String before = Files.readString(history);
    Path link = Files.createSymbolicLink(folder.resolve("link"), history);
    for (Path file : List.of(history, link, folder, history.resolve("under"))) {
      assertThatThrownBy(() -> RunExports.histogramLog(run, file))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining(file.toString());
    }
    assertThat(history).hasContent(before);
  }
}
