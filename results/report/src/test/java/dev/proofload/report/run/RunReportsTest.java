package dev.proofload.report.run;

import static dev.proofload.report.SyntheticRuns.HOSTILE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.Outcomes;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.metrics.Window;
import dev.proofload.report.Chart;
import dev.proofload.report.SyntheticRuns;
import dev.proofload.report.history.ChartAnnotations;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

/** Reports of histories that are written here, so that each figure is known. */
class RunReportsTest {
  private static final HistoryEntry END = new HistoryEntry.End(List.of());
  private static final Plan PLAN = Plan.of(() -> user -> {}, Load.rate(1, ofSeconds(2)));
  @TempDir Path folder;

  private static Interval second(int start, String step, long millis) {
    Window window = new Window();
    long nanos = millis * 1_000_000;
    for (Outcomes outcomes : List.of(window.started(), window.step(step, false))) {
      outcomes.addCompleted(1);
      outcomes.add(Outcomes.Status.OK, nanos, nanos, nanos);
    }
    window.coverSeconds(1);
    return new Interval(start, 1, 1, 1, 1, Map.of("", window), Map.of(), List.of());
  }

  private Document report(Plan plan, HistoryEntry... entries) throws IOException {
    List<HistoryEntry> all =
        Stream.concat(Stream.of(PhaseOutline.of(plan)), Stream.of(entries)).toList();
    RunReports.rebuild(SyntheticRuns.write(folder, plan, all));
    return Jsoup.parse(folder.resolve("report.html"));
  }

  private Element junit() throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(folder.resolve("junit.xml").toFile())
        .getDocumentElement();
  }

  private static Chart chart(org.jsoup.nodes.Element within, String title) {
    return within.select("[data-chart]").stream()
        .map(figure -> Json.MAPPER.readValue(figure.attr("data-chart"), Chart.class))
        .filter(chart -> chart.title().equals(title))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void saysTheVerdictAndShowsTheFiguresBehindIt() throws Exception {
    Document page =
        report(PLAN.require("max < 100ms"), second(0, "pay", 20), second(1, "pay", 300), END);
    assertThat(page.select(".verdict").text()).startsWith("fail 'max < 100ms' broke");
    assertThat(page.select("tr").eachText()).contains("pay 2 0 1/s 20 ms 300 ms 300 ms 300 ms");
    assertThat(chart(page, "Latency").lines().getFirst().y()).containsExactly(20.0, 300.0);
    assertThat(chart(page, "Iterations").lines())
        .extracting(Chart.Line::label)
        .containsExactly("succeeded", "asked");
    assertThat(page.select("[src], [href]")).isEmpty();
    assertThat(Stream.of("tests", "failures", "errors").map(junit()::getAttribute))
        .containsExactly("3", "2", "0");
  }

  @Test
  void aKilledRunIsNoPassForCi() throws Exception {
    Document page = report(PLAN, second(0, "pay", 20));
    assertThat(page.select(".verdict").text()).startsWith("invalid The run was killed");
    assertThat(junit().getAttribute("errors")).isEqualTo("1");
  }

  @Test
  void aRunWithNoSamplesClaimsNoTimes() throws Exception {
    Document page = report(PLAN, END);
    assertThat(page.select("dd").eachText()).containsExactly("0", "0/s", "–", "–", "–", "–");
    assertThat(page.select("main").text()).doesNotContain("NaN");
  }

  @Test
  void marksTheWarmUpAndStagesOfEachPhase() throws Exception {
    Load load = Load.rate(Stage.hold(1, ofSeconds(1)).named("hold")).warmup(ofSeconds(1));
    Plan plan = PLAN.load(old -> load);
    Interval first = second(0, "a", 1);
    Interval last = second(1, "a", 1);
    Chart chart =
        chart(report(plan, first, last, PhaseOutline.of(plan), first, last, END), "Latency");
    assertThat(chart.x()).containsExactly(1.0, 2.0, 3.0, 4.0);
    assertThat(chart.marks())
        .containsExactly(
            new Chart.Mark("warm-up", 0, 1, true),
            new Chart.Mark("phase 1 hold", 1, 2, false),
            new Chart.Mark("warm-up", 2, 3, true),
            new Chart.Mark("phase 2 hold", 3, 4, false));
  }

  @Test
  void aPhaseThatEndsEarlyIsMarkedAsFarAsItWentUnderItsLoad() throws Exception {
    PhaseOutline faster = PhaseOutline.of(PLAN.load(old -> Load.rate(5, ofSeconds(2))));
    Document page = report(PLAN, second(0, "a", 1), faster, second(0, "a", 1), END);
    assertThat(chart(page, "Latency").marks())
        .containsExactly(new Chart.Mark("1/s", 0, 1, false), new Chart.Mark("5/s", 1, 3, false));
  }

  @Test
  void timesAreWrittenAsOnTheAxes() {
    assertThat(List.of(0.0, 59.2, 3605.0, 135_008.0))
        .map(ChartAnnotations::formatTime)
        .containsExactly("0s", "1m", "1h 5s", "37h 30m 8s");
  }

  @Test
  void manyNotesCannotCrowdOutAFault() throws Exception {
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      events.add(Event.note("Note " + i));
      events.add(new Event(Event.Kind.FACT, "Not for people"));
    }
    events.add(Event.fault("Ports ran out."));
    Document page =
        report(PLAN, second(0, "a", 1), second(1, "a", 1), new HistoryEntry.End(events));
    assertThat(chart(page, "Latency").marks())
        .hasSize(32)
        .endsWith(new Chart.Mark("Ports ran out.", 2, 2, false));
    assertThat(page.select("tr").eachText()).contains("31 2s Ports ran out.");
  }

  @Test
  void theCurveAgreesWithTheSummaryAndTheHeatMapHoldsEverySample() throws Exception {
    Result result =
        RunReports.rebuild(
                SyntheticRuns.simulate(folder, SyntheticRuns.staged("hold"), SyntheticRuns.STEPS))
            .result();
    Document page = Jsoup.parse(folder.resolve("report.html"));
    Chart curve = chart(page, "Latency by percentile");
    List<Result.Latency> times = List.of(result.total().latencyMs(), result.total().serviceMs());
    for (int line = 0; line < 2; line++) {
      Result.Latency time = times.get(line);
      assertThat(
              Stream.of(0.0, 50.0, 99.0, 99.9)
                  .map(curve.x()::indexOf)
                  .map(curve.lines().get(line).y()::get))
          .containsExactly(time.min(), time.p50(), time.p99(), time.p999());
    }
    long warmUp = 5 * 20 * 3;
    assertThat(samples(chart(page, "Latency of every step")))
        .isEqualTo(warmUp + result.total().count() - result.total().failed());
  }

  private static long samples(Chart map) {
    return map.heat().counts().stream().flatMap(List::stream).mapToLong(n -> n).sum();
  }

  @Test
  void aLongRunStaysSmallAndKeepsItsWorstSecond() throws Exception {
    // The most points that any run has: 600 stretches, each with its low and its high.
    int seconds = 2400;
    List<HistoryEntry> entries = new ArrayList<>();
    Random random = new Random(1);
    for (int start = 0; start < seconds; start++) {
      Interval interval = second(start, "pay", start == 1333 ? 4000 : 1 + (start % 9));
      for (int step = 1; step < 50; step++) {
        long nanos = random.nextLong(1_000_000, 90_000_000);
        interval
            .windows()
            .get("")
            .step("s" + step, false)
            .add(Outcomes.Status.OK, nanos, nanos, nanos);
      }
      entries.add(interval);
    }
    Document page = report(PLAN, entries.toArray(HistoryEntry[]::new));
    Chart latency = chart(page, "Latency");
    assertThat(latency.x()).hasSize(1200);
    assertThat(latency.lines().getLast().y()).containsOnlyOnce(4000.0);
    assertThat(chart(page.selectFirst(".detail"), "Latency").lines())
        .hasSize(3)
        .allMatch(line -> line.y().contains(4000.0));
    Chart map = chart(page, "Latency of every step");
    int band = map.heat().edges().indexOf(3981.0);
    assertThat(map.heat().counts().get(1333 / 16).get(band)).isOne();
    assertThat(samples(map)).isEqualTo(seconds * 50L);
    assertThat(page.text()).contains("The slowest step took 4 s and ended at 22m 14s.");
    assertThat(Files.size(folder.resolve("report.html"))).isLessThan(2_500_000);
  }

  @Test
  void aStepThatBeginsLateIsChartedAtItsOwnTime() throws Exception {
    Document page = report(PLAN, second(0, "early", 5), second(1, "late", 7), END);
    var late = page.select(".detail").get(1);
    assertThat(chart(late, "Latency").lines().getFirst().y()).containsExactly(null, 7.0);
    assertThat(chart(late, "Rate").lines().getFirst().y()).containsExactly(0.0, 1.0);
  }

  @Test
  void hostileTextStaysText() throws Exception {
    String worse = HOSTILE + "\033[2J\0";
    Interval interval = second(0, worse, 5);
    interval.windows().get("").error(new Result.ErrorCount(worse, worse, 1, worse, 0));
    Plan plan =
        PLAN.load(load -> Load.rate(Stage.hold(1, ofSeconds(1)).named(worse)))
            .describedAs(worse, HOSTILE)
            .label(worse, worse);
    Document page = report(plan, interval, new HistoryEntry.End(List.of(Event.fault(worse))));
    assertThat(page.select("script")).hasSize(1);
    assertThat(page.select("img, [onerror]")).isEmpty();
    for (String place : List.of("h1", ".verdict p", "td", "pre", "title")) {
      assertThat(page.select(place).text()).as(place).contains(HOSTILE).doesNotContain("\033");
    }
    assertThat(chart(page, "Latency").marks().getFirst().label()).startsWith(HOSTILE);
    assertThat(junit().getAttribute("name")).startsWith(HOSTILE);
    assertThat(junit().getElementsByTagName("error").item(0).getTextContent()).startsWith(HOSTILE);
  }
}
