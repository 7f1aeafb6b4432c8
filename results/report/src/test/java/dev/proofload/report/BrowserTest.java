package dev.proofload.report;

import static dev.proofload.report.SyntheticRuns.HOSTILE;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.Media;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.StateTable;
import dev.proofload.analysis.capacity.Capacity;
import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.ComparisonCriteria;
import dev.proofload.analysis.compare.Release;
import dev.proofload.analysis.compare.ReleaseTrend;
import dev.proofload.analysis.compare.RunRepository;
import dev.proofload.analysis.scale.Sweep;
import dev.proofload.engine.Run;
import dev.proofload.report.compare.ComparisonPage;
import dev.proofload.report.compare.TrendPage;
import dev.proofload.report.run.RunReports;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.runfolder.RunWriter;
import dev.proofload.testkit.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of report in Chromium, with hostile names in it. */
class BrowserTest {
  private static final List<String> STEPS = List.of("items", "search", HOSTILE);
  private static final List<String> troubles = new ArrayList<>();

  /** The titles of the charts on which no line, shape or cell has any colour. */
  private static final String BLANK_CHARTS =
      """
      [...document.querySelectorAll('[data-chart]')].filter(box => box.offsetParent).filter(box => {
        const canvas = box.querySelector('canvas');
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        for (let i = 0; i < data.length; i += 4) {
          if (data[i + 3] > 50 && Math.abs(data[i] - data[i + 2]) > 50) return false;
        }
        return true;
      }).map(box => box.firstChild.textContent).join()
      """;

  private static Chromium chromium;
  private static com.microsoft.playwright.Page tab;
  @TempDir Path folder;

  @BeforeAll
  static void start() {
    chromium = Chromium.start();
    tab = chromium.page();
    tab.onPageError(troubles::add);
    tab.onConsoleMessage(message -> troubles.add(message.text()));
    tab.onDialog(
        dialog -> {
          troubles.add("a dialog");
          dialog.dismiss();
        });
    tab.onRequest(
        request -> {
          if (!request.isNavigationRequest() || !request.url().startsWith("file:")) {
            troubles.add("a request for " + request.url());
          }
        });
  }

  @AfterAll
  static void stop() {
    if (chromium != null) {
      chromium.close();
    }
  }

  @AfterEach
  void noScriptFailedAndNothingWasFetched() {
    List<String> seen = List.copyOf(troubles);
    troubles.clear();
    assertThat(seen).isEmpty();
  }

  private void open(Plan plan) {
    open(SyntheticRuns.simulate(folder, plan.describedAs(HOSTILE, HOSTILE), STEPS));
  }

  private static void open(RunFolder run) {
    RunReports.rebuild(run);
    open(RunReports.page(run));
  }

  /** Checks what holds for every page, on a phone and then on a desk. */
  private static void open(Path page) {
    tab.setViewportSize(375, 700);
    tab.navigate(page.toUri().toString());
    assertThat(tab.evaluate("document.documentElement.scrollWidth")).isEqualTo(375);
    assertThat(tab.evaluate(BLANK_CHARTS)).isEqualTo("");
    assertThat(tab.locator("img, [onerror], a:not([href^='#'])").count()).isZero();
    assertThat(tab.textContent("header")).contains(HOSTILE);
    assertThat(tab.innerText("main")).doesNotContain("NaN", "undefined", "null");
    tab.setViewportSize(1200, 900);
  }

  private static Locator chart(String title) {
    return tab.locator("figure:has(> figcaption:text-is('%s'))".formatted(title)).first();
  }

  private static String reading(String title) {
    return chart(title).locator(".readout").innerText().replaceAll("\\s+", " ");
  }

  private static void press(Locator on, String... keys) {
    on.focus();
    List.of(keys).forEach(tab.keyboard()::press);
  }

  private static List<String> stepNames() {
    return tab.locator(".opens").allTextContents();
  }

  @Test
  void aRunCanBeReadByKeyboardAlone() {
    open(SyntheticRuns.staged(HOSTILE));
    assertThat(tab.locator("h2").first().textContent()).isEqualTo("Rules");

    Locator p50 = tab.locator("table:has(.opens) > thead button:text-is('p50')");
    press(p50, "Enter");
    assertThat(stepNames()).containsExactly("search", HOSTILE, "items", "total");
    press(p50, "Enter");
    assertThat(stepNames()).containsExactly("items", HOSTILE, "search", "total");

    press(tab.locator(".opens").nth(1), "Enter");
    assertThat(tab.locator(".detail:visible").innerText()).contains("HTTP 503", HOSTILE);
    press(chart("Latency").locator(".plot"), "End", "Shift+ArrowLeft", "Shift+ArrowLeft");
    assertThat(reading("Iterations")).startsWith("40s succeeded 45/s failed 15/s asked 60/s 1. </");
    assertThat(tab.locator(".detail:visible .readout").last().textContent()).contains("failed15/s");
    assertThat(reading("Latency of every step")).contains("39s to 40s", "slowest: 794 ms to 1 s");

    tab.keyboard().press("+");
    assertThat(tab.textContent(".unzoom")).startsWith("25s to 55s");
    tab.keyboard().press("Escape");
    assertThat(tab.locator(".unzoom").count()).isZero();
  }

  @Test
  void aDragZoomsEveryTimeChartAndPaperIsLight() {
    open(SyntheticRuns.staged("hold"));
    tab.waitForFunction("document.querySelector('.u-over').clientWidth > 900");
    Locator load = chart("Iterations").locator(".u-over");
    load.scrollIntoViewIfNeeded();
    BoundingBox box = load.boundingBox();
    tab.mouse().move(box.x + box.width / 2, box.y + 50);
    tab.mouse().down();
    tab.mouse().move(box.x + box.width * 0.75, box.y + 50);
    tab.mouse().up();
    assertThat(tab.textContent(".unzoom")).startsWith("30s to 45s");
    chart("shop: heap").locator(".u-over").hover(new Locator.HoverOptions().setPosition(2, 50));
    assertThat(reading("shop: heap")).isEqualTo("30s heap 263 MB");

    String ink = "getComputedStyle(document.body).color";
    Object light = tab.evaluate(ink);
    var media = new com.microsoft.playwright.Page.EmulateMediaOptions();
    tab.emulateMedia(media.setColorScheme(ColorScheme.DARK));
    assertThat(tab.evaluate(ink)).isNotEqualTo(light);
    tab.emulateMedia(media.setMedia(Media.PRINT));
    assertThat(tab.evaluate(ink)).isEqualTo(light);
    tab.emulateMedia(media.setMedia(Media.SCREEN).setColorScheme(ColorScheme.LIGHT));
  }

  @Test
  void aChartTakesDataThatGrows() {
    open(SyntheticRuns.idle(Load.rate(5, ofSeconds(1))));
    tab.evaluate(
        """
        () => {
          const line = (label, y) => ({ label, color: "blue", dashed: false, y });
          const chart = (x, ...lines) => ({ title: "Live", unit: "ms", x, lines, marks: [] });
          const box = document.querySelector("main").appendChild(document.createElement("figure"));
          const view = Proofload.draw(box, chart([]));
          view.update(chart([1], line("p50", [5])));
          view.update(chart([1, 2], line("p50", [5, 6]), line("max", [null, 9])));
          view.update(chart([1, 2, 3], line("p50", [5, 6, 7]), line("max", [null, 9, 12])));
        }
        """);
    press(chart("Live").locator(".plot"), "End");
    assertThat(reading("Live")).isEqualTo("3s p50 7 ms max 12 ms");
  }

  @Test
  void aStateTable() {
    StateTable<String> table =
        StateTable.of((String state) -> HOSTILE, state -> state)
            .when("*", "New")
            .then(HOSTILE, (user, state) -> "Done")
            .when("*", "Done")
            .end("finish")
            .build();
    Plan plan =
        Plan.of(() -> user -> table.drive(user, "New"), Load.iterations(1, 5))
            .describedAs(HOSTILE, "");
    RunWriter writer = RunWriter.create(folder, plan);
    writer.record(new Run(plan), entry -> {});
    open(writer.folder());
    assertThat(tab.textContent(".diagram svg")).contains("&amp; | [a]");
  }

  @Test
  void aSweep() {
    open(Sweep.of(1, 2, 4, 8, 16, 32).over(SyntheticRuns.idle(Load.users(1, ofSeconds(3)))));
    press(chart("Latency of an iteration").locator(".plot"), "End");
    assertThat(reading("Latency of an iteration")).startsWith("32 users p50");
    assertThat(chart("Iterations").locator(".readout").isVisible()).isFalse();
  }

  @Test
  void aSearchForCapacity() {
    Plan plan = SyntheticRuns.idle(Load.rate(1, ofSeconds(3))).require("p99 < 150ms");
    open(Capacity.from(40).over(plan));
    press(chart("Latency in the trials that passed").locator(".plot"), "Home");
    assertThat(reading("Latency in the trials that passed")).startsWith("40/s p50");
  }

  @Test
  void aSoakWhoseLanesFollowTheZoom() {
    open(SyntheticRuns.soak(folder, HOSTILE));
    assertThat(tab.locator(".lane span").allTextContents()).contains(HOSTILE);
    press(tab.locator(".timeline .plot").first(), "End", "+");
    assertThat(tab.getAttribute(".lane svg", "viewBox")).matches("499\\.\\d+ 0 500\\.\\d+ 1");
    assertThat(tab.locator(".lanes .rule").isVisible()).isTrue();
  }

  @Test
  void aComparisonAndATrend() throws IOException {
    for (int rate : List.of(20, 40, 90)) {
      Plan plan =
          SyntheticRuns.idle(Load.rate(rate, ofSeconds(4))).label("release", rate + HOSTILE);
      SyntheticRuns.simulate(folder.resolve("" + rate), plan.describedAs(HOSTILE, ""), STEPS);
    }
    List<Release> releases = RunRepository.releasesByLabel(folder, RunRepository.RELEASE_LABEL);
    Path file = folder.resolve("page.html");
    Comparison comparison =
        Comparison.of(releases.get(0), releases.get(2), ComparisonCriteria.DEFAULT);
    open(Files.writeString(file, new ComparisonPage(comparison).page().html()));
    assertThat(
            tab.evaluate(
                "['×12.8', '+15%', '-92%', '1m 5s', '636 µs'].map(Proofload.format.parse).map(Math.round)"))
        .isEqualTo(List.of(1180, 15, -92, 65_000, 1));

    ReleaseTrend trend = ReleaseTrend.of(releases, ComparisonCriteria.DEFAULT);
    open(Files.writeString(file, new TrendPage(HOSTILE, trend).page().html()));
    press(chart("Successful iterations").locator(".plot"), "End");
    assertThat(reading("Successful iterations")).startsWith("90</script>").endsWith("rate 90/s");
  }
}
