package dev.proofload.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** A report as one HTML file that needs no network. The templates escape all of its text. */
public record Page(
    String title,
    String subtitle,
    String verdict,
    Table.Tone tone,
    String reason,
    List<Headline> figures,
    List<Section> sections) {
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

  private static final List<String> SCRIPTS =
      List.of("format", "axes", "paint", "link", "readout", "chart", "lanes", "table", "page");

  /** A headline metric. */
  public record Headline(String label, String value) {}

  public Page {
    sections = sections.stream().filter(section -> !section.blocks().isEmpty()).toList();
  }

  public String html() {
    StringOutput html = new StringOutput();
    TemplateEngine.createPrecompiled(ContentType.Html).render("page.jte", this, html);
    return html.toString();
  }

  public static String styles() {
    return resource(UPLOT + "dist/uPlot.min.css") + resource("report.css");
  }

  /**
   * Draws the page's charts and tables, and defines {@code Proofload} for pages whose data grows:
   * {@code draw(figure, chart)} takes a {@link Chart}'s JSON and returns a view with {@code
   * update(chart)} and {@code destroy()}, and {@code enhance(element)} sets up newly added markup.
   */
  public static String scripts() {
    return "/* uPlot: %s*/\n%s\n(() => {\n\"use strict\";\n%s})();"
        .formatted(
            resource(UPLOT + "LICENSE"),
            resource(UPLOT + "dist/uPlot.iife.min.js"),
            SCRIPTS.stream().map(name -> resource("script/" + name + ".js")).collect(joining()));
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
