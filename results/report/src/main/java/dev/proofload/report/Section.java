package dev.proofload.report;

import java.util.List;

/**
 * One part of a report. Each kind of run adds its own.
 *
 * @param blocks those with nothing to show are dropped, and a section with none is left out
 */
public record Section(String title, List<Block> blocks) {
  /** What a section can hold. */
  public sealed interface Block {}

  /** Rows under headings. */
  public record TableBlock(Table table) implements Block {}

  /** Charts, with a line on how to read them. */
  public record Charts(List<Chart> charts, String caption) implements Block {}

  /** States and the links between them. */
  public record DiagramBlock(Diagram diagram) implements Block {}

  /** A paragraph for each sentence. */
  public record Paragraphs(List<String> sentences) implements Block {}

  /** Text shown as it was written. */
  public record Preformatted(String text) implements Block {}

  /** A block that only the HTML page shows, collapsed under its title unless that is empty. */
  public record Aside(String title, Block block) implements Block {}

  /** Charts above a lane for each module. */
  public record TimelineBlock(ModuleTimeline timeline) implements Block {}

  public Section {
    blocks = blocks.stream().filter(block -> !isEmpty(block)).toList();
  }

  public static Section of(String title, Block... blocks) {
    return new Section(title, List.of(blocks));
  }

  private static boolean isEmpty(Block block) {
    return switch (block) {
      case TableBlock grid -> grid.table().rows().isEmpty();
      case Charts charts -> charts.charts().isEmpty();
      case DiagramBlock drawing -> drawing.diagram().boxes().isEmpty();
      case Paragraphs text -> text.sentences().isEmpty();
      case Aside aside -> isEmpty(aside.block());
      case TimelineBlock timed ->
          timed.timeline().charts().isEmpty() && timed.timeline().lanes().isEmpty();
      case Preformatted listing -> listing.text().isEmpty();
    };
  }
}
