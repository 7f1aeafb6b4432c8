package dev.proofload.report;

import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A page as GitHub-flavoured Markdown, for a wiki or a pull request. Charts are left out. */
public final class MarkdownFormat {
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~#$!]|^[-+=]+(?= |$)");

  /**
   * Text that GitHub and similar sites would turn into a link or a mention even when it is escaped.
   */
  private static final Pattern AUTOLINK = Pattern.compile("@|:(?=//)|(?<=\\bwww)(?=\\.)");

  private MarkdownFormat() {}

  public static String of(Page page) {
    List<String> parts = new ArrayList<>();
    parts.add("# " + text(page.title()));
    parts.add(text(page.subtitle()));
    parts.add(
        "**%s** %s".formatted(text(page.verdict().toUpperCase(Locale.ROOT)), text(page.reason())));
    for (Section section : page.sections()) {
      List<String> blocks = section.blocks().stream().flatMap(MarkdownFormat::block).toList();
      if (!blocks.isEmpty()) {
        parts.add("## " + text(section.title()));
        parts.addAll(blocks);
      }
    }
    return String.join("\n\n", parts) + "\n";
  }

  public static String of(Table table) {
    Stream<String> head =
        Stream.of(
            line(table.columns().stream().map(column -> text(column.heading()))),
            line(table.columns().stream().map(column -> column.figures() ? "--:" : "---")));
    return Stream.concat(head, table.rows().stream().map(MarkdownFormat::row))
        .collect(Collectors.joining("\n"));
  }

  private static Stream<String> block(Section.Block block) {
    return switch (block) {
      case Section.TableBlock grid -> Stream.of(of(grid.table()));
      case Section.Paragraphs text -> text.sentences().stream().map(MarkdownFormat::text);
      case Section.Preformatted listing ->
          Stream.of(
              listing
                  .text()
                  .lines()
                  .map(l -> "    " + Text.plain(l))
                  .collect(Collectors.joining("\n")));
      default -> Stream.empty();
    };
  }

  private static String row(Table.Row row) {
    List<String> cells = new ArrayList<>(row.cells().stream().map(MarkdownFormat::text).toList());
    if ((row.tone() == Table.Tone.BAD || row.tone() == Table.Tone.TOTAL)
        && !cells.getFirst().isEmpty()) {
      cells.set(0, "**" + cells.getFirst() + "**");
    }
    return line(cells.stream());
  }

  private static String line(Stream<String> cells) {
    return cells.collect(Collectors.joining(" | ", "| ", " |"));
  }

  private static String text(String text) {
    String escaped = MARKUP.matcher(Text.plain(text).strip()).replaceAll("\\\\$0");
    return AUTOLINK.matcher(escaped).replaceAll("$0&#8203;");
  }
}
