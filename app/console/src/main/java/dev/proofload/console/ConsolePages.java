package dev.proofload.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.report.Page;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The console's two pages. */
final class ConsolePages {
  private ConsolePages() {}

  /**
   * The page contains no text from users or servers. Its script fetches that and inserts it as
   * text.
   */
  static String console() {
    return resource("console.html")
        .replace("/*styles*/", Page.styles() + resource("console.css"))
        .replace("/*scripts*/", Page.scripts() + "\n" + resource("console.js"));
  }

  /**
   * Wraps a report in a sandboxed frame, since a file on disk may have come from anyone. There it
   * has no origin, and cannot read the URL that holds the token.
   */
  static String framed(String title, String report) {
    return """
    <!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <base href="about:srcdoc">
    <link rel="icon" href="data:,">
    <title>%1$s · Proofload</title>
    <style>
    :root { color-scheme: light dark }
    iframe { position: fixed; inset: 0; width: 100%%; height: 100%%; border: 0 }
    </style>
    <iframe title="%1$s" sandbox="allow-scripts" srcdoc="%2$s"></iframe>
    </html>
    """
        .formatted(escaped(title), escaped(report));
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("\"", "&quot;").replace("<", "&lt;");
  }

  private static String resource(String name) {
    try (InputStream in =
        Objects.requireNonNull(ConsolePages.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
