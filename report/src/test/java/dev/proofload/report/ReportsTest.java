package dev.proofload.report;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Interval;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Stage;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Event;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.figures.Window;
import dev.proofload.store.Json;
import dev.proofload.store.RunFolder;
import dev.proofload.store.RunWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

/** Reports of histories that are written here, so that each figure is known. */
class ReportsTest {
  private static final String HOSTILE = "</script><img src=x onerror=alert(1)>\"' ]]> =1+1 &amp;";
  private static final Entry END = new Entry.End(List.of());
  private static final Plan PLAN = Plan.of(() -> user -> {}, Load.rate(1, ofSeconds(2)));
  @TempDir Path folder;

  private static Interval second(int start, String step, long millis) {
    Window window = new Window();
    long nanos = millis * 1_000_000;
    for (Outcomes outcomes : List.of(window.started(), window.step(step, false))) {
      outcomes.begin();
      outcomes.add(Outcomes.End.OK, nanos, nanos, nanos);
    }
    window.cover(1);
    return new Interval(start, 1, 1, 1, 1, Map.of("", window), Map.of(), List.of());
  }

  private Document report(Plan plan, Entry... entries) throws IOException {
    RunWriter.create(folder, plan);
    Files.write(
        folder.resolve("intervals.jsonl"),
        Stream.concat(Stream.of(Outline.of(plan)), Stream.of(entries))
            .map(Json.MAPPER::writeValueAsString)
            .toList());
    Reports.rebuild(RunFolder.open(folder));
    return Jsoup.parse(folder.resolve("report.html"));
  }

  private Element junit() throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(folder.resolve("junit.xml").toFile())
        .getDocumentElement();
  }

  private static Chart chart(Document page, int index) {
    return Json.MAPPER.readValue(page.select("figure").get(index).attr("data-chart"), Chart.class);
  }

  @Test
  void saysTheVerdictAndShowsTheFiguresBehindIt() throws Exception {
    Document page =
        report(PLAN.require("max < 100ms"), second(0, "pay", 20), second(1, "pay", 300), END);
    assertThat(page.select(".verdict").text()).startsWith("fail 'max < 100ms' broke");
    assertThat(page.select("tr").eachText()).contains("pay 2 0 1/s 20 ms 300 ms 300 ms 300 ms");
    assertThat(chart(page, 0).lines().getFirst().y()).containsExactly(20.0, 300.0);
    assertThat(chart(page, 1).lines())
        .extracting(Chart.Line::label)
        .containsExactly("succeeded", "asked");
    assertThat(page.select("[src], [href]")).isEmpty();
    assertThat(Stream.of("tests", "failures", "errors").map(junit()::getAttribute))
        .containsExactly("3", "2", "0");
  }

  @Test
  void aKilledRunIsNoPassForCi() throws Exception {
    Document page = report(PLAN, second(0, "pay", 20));
    assertThat(page.select(".verdict").text()).startsWith("pass so far The run was killed");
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
    Chart chart = chart(report(plan, first, last, Outline.of(plan), first, last, END), 0);
    assertThat(chart.x()).containsExactly(1.0, 2.0, 3.0, 4.0);
    assertThat(chart.marks())
        .containsExactly(
            new Chart.Mark("warm-up", 0, 1, true),
            new Chart.Mark("hold", 1, 2, false),
            new Chart.Mark("warm-up", 2, 3, true),
            new Chart.Mark("phase 2 hold", 3, 4, false));
  }

  @Test
  void aLongRunStaysSmallAndKeepsItsWorstSecond() throws Exception {
    List<Entry> entries = new ArrayList<>();
    for (int start = 0; start < 5000; start++) {
      entries.add(second(start, "pay", start == 3333 ? 4000 : 1 + (start % 9)));
    }
    Chart latency = chart(report(PLAN, entries.toArray(Entry[]::new)), 0);
    assertThat(latency.x()).hasSizeLessThanOrEqualTo(1200);
    assertThat(latency.lines()).hasSize(4).allMatch(line -> line.y().contains(4000.0));
    assertThat(Files.size(folder.resolve("report.html"))).isLessThan(200_000);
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
    Document page = report(plan, interval, new Entry.End(List.of(Event.fault(worse))));
    assertThat(page.select("script")).hasSize(1);
    assertThat(page.select("img, [onerror]")).isEmpty();
    for (String place : List.of("h1", ".verdict p", "td", "pre", "title")) {
      assertThat(page.select(place).text()).as(place).contains(HOSTILE).doesNotContain("\033");
    }
    assertThat(chart(page, 0).marks().getFirst().label()).startsWith(HOSTILE);
    assertThat(junit().getAttribute("name")).startsWith(HOSTILE);
    assertThat(junit().getElementsByTagName("error").item(0).getTextContent()).startsWith(HOSTILE);
  }
}
