package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Frame;
import com.microsoft.playwright.Page;
import dev.proofload.demo.Shop;
import dev.proofload.testkit.Chromium;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One visit to the console, as docs/guides/console.md describes it. */
class ConsoleBrowserTest {
  private static final String MARKUP = "</script><img src=x onerror=alert(1)>\"'";
  private static final String PLAN =
      """
      name: %1$s
      base: ${base}
      steps:
        - get: /items/1
        - name: %1$s
          get: /absent
      """
          .formatted(MARKUP);

  @AutoClose private final Shop shop = Shop.start();
  @TempDir Path root;
  private final List<String> troubles = new ArrayList<>();
  private Page page;

  @Test
  @Timeout(300)
  void aRunIsStartedSteeredStoppedOpenedAndCompared() throws Exception {
    Files.writeString(root.resolve("plan.yaml"), PLAN);
    for (String name : List.of("earlier", "later")) {
      CommandOutcome.of("run --users 2 --iterations 20 --out", root.resolve(name), shop.url());
    }
    try (BackgroundCommand ui = new BackgroundCommand("ui", root);
        Chromium chromium = Chromium.start()) {
      ConsoleClient client = ConsoleClient.of(ui);
      page = chromium.page();
      watch("http://" + client.link().getAuthority() + "/");
      page.navigate(client.link().toString());
      startAfterAMistake();
      steerAndReload();
      stop();
      openPastRuns(client.token());
    }
    assertThat(troubles).isEmpty();
  }

  private void watch(String own) {
    page.context().onWebError(error -> troubles.add(error.error()));
    page.context().onDialog(dialog -> troubles.add("dialog " + dialog.message()));
    page.context()
        .onConsoleMessage(
            message -> {
              if (message.type().equals("error")) {
                troubles.add(message.text());
              }
            });
    page.context()
        .onRequest(
            request -> {
              if (!request.url().startsWith(own)
                  || !request.headers().getOrDefault("referer", "").isEmpty()) {
                troubles.add(request.url() + " " + request.headers());
              }
            });
  }

  private void startAfterAMistake() {
    page.selectOption("#file", "plan.yaml");
    page.fill("[name=users]", "30");
    page.fill("[name=think]", "1s");
    page.fill("[name=set]", "base=" + shop.url());
    page.fill("[name=duration]", "<b>long");
    page.keyboard().press("Enter");
    awaitText("#mistake", "<b>long");
    page.fill("[name=duration]", "1h");
    page.keyboard().press("Enter");
    awaitText("#users", "HTTP 404");
    assertThat(page.textContent("#title")).isEqualTo(MARKUP);
    assertThat(page.locator("#users tbody tr").count()).isEqualTo(25);
    page.click("#next");
    awaitText("#range", "26–30 of 30");
  }

  private void steerAndReload() {
    page.fill("#dials input", "40");
    page.keyboard().press("Enter");
    awaitText("#census", "40 users");
    awaitText("#figures dd", "40");
    page.setViewportSize(390, 800);
    page.reload();
    awaitText("#notes", "changed to 40 users");
    awaitText("#steps", MARKUP);
    page.waitForSelector("#charts canvas");
    assertThat(page.locator("img").count()).isZero();
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(390);
    assertThat(page.evaluate("sessionStorage.form").toString())
        .contains("1h")
        .doesNotContain("base");
  }

  private void stop() {
    page.press("#stop", "Enter");
    awaitText("#reason", "stopped from the console");
    assertThat(page.textContent("#word")).isEqualTo("fail");
    assertThat(page.evaluate("document.activeElement.id")).isEqualTo("title");
    Frame report = opened("#report");
    report.waitForSelector("canvas");
    assertThat(report.textContent("h1")).isEqualTo(MARKUP);
    report.click("nav a:last-child");
    report.waitForFunction("scrollY > 0");
    report.page().close();
  }

  private void openPastRuns(String token) throws Exception {
    page.click("text=Past runs");
    awaitText("#runs", MARKUP);
    page.check("[value=later]");
    page.check("[value=earlier]");
    Frame comparison = opened("#compare");
    assertThat(comparison.textContent("header")).contains("earlier", "later");
    comparison.page().close();

    Files.writeString(
        root.resolve("earlier/report.html"),
        "<h1></h1><script>document.querySelector('h1').textContent ="
            + " [origin, location.href, document.baseURI, document.referrer]</script>");
    assertThat(opened("#runs a[href$=earlier]").textContent("h1:not(:empty)"))
        .startsWith("null,about:srcdoc")
        .doesNotContain(token);
  }

  private Frame opened(String link) {
    Page tab = page.context().waitForPage(() -> page.click(link));
    return tab.waitForSelector("iframe").contentFrame();
  }

  private void awaitText(String selector, String text) {
    page.waitForFunction(
        "([selector, text]) => document.querySelector(selector).innerText.includes(text)",
        List.of(selector, text));
  }
}
