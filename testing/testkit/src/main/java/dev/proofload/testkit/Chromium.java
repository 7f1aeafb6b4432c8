package dev.proofload.testkit;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The system's Chromium, headless, with no name resolving but loopback's. A module that uses it
 * adds Playwright to its own test dependencies. A proxy resolves names for the browser, so a test
 * that sets one must confine that too.
 */
public final class Chromium implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 90_000;
  private static final List<String> OFFLINE_FLAGS =
      List.of(
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-domain-reliability",
          "--disable-sync",
          "--disable-quic",
          "--no-pings",
          "--disable-gpu");

  private final Playwright playwright;
  private final Browser browser;

  private Chromium(Playwright playwright, Browser browser) {
    this.playwright = playwright;
    this.browser = browser;
  }

  /** Without Chromium the calling test is skipped, or fails under {@code CI=true}. */
  public static Chromium start(String... flags) {
    Path program = Programs.require("chromium");
    List<String> all = new ArrayList<>(OFFLINE_FLAGS);
    all.addAll(List.of(flags));
    Playwright playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    try {
      var options = new BrowserType.LaunchOptions().setExecutablePath(program).setArgs(all);
      return new Chromium(playwright, playwright.chromium().launch(options));
    } catch (RuntimeException e) {
      playwright.close();
      throw e;
    }
  }

  /** A tab with cookies and a cache of its own. */
  public Page page() {
    return page(new Browser.NewPageOptions());
  }

  public Page page(Browser.NewPageOptions options) {
    Page page = browser.newPage(options);
    page.setDefaultTimeout(TIMEOUT_MILLIS);
    return page;
  }

  @Override
  public void close() {
    try (playwright) {
      browser.close();
    }
  }
}
