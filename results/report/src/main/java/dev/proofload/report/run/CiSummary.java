package dev.proofload.report.run;

import dev.proofload.analysis.Answer;
import dev.proofload.report.Page;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Block;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.history.RunCharts;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A run's page cut down to what a CI job's summary has room for. */
public final class CiSummary {
  private static final int MAX_ROWS = 50;

  private CiSummary() {}

  public static Page of(RunInfo info, Answer answer) {
    List<Section> sections =
        RunPage.resultSections(answer, new RunCharts()).stream()
            .map(
                s ->
                    new Section(
                        s.title(), s.blocks().stream().flatMap(CiSummary::truncate).toList()))
            .toList();
    return RunPage.of(info, answer, sections);
  }

  /** A long table keeps its first rows and its last, which is the total where there is one. */
  private static Stream<Block> truncate(Block block) {
    if (!(block instanceof TableBlock(Table table)) || table.rows().size() <= MAX_ROWS) {
      return Stream.of(block);
    }
    List<Row> rows = new ArrayList<>(table.rows().subList(0, MAX_ROWS - 1));
    rows.add(table.rows().getLast());
    String rest = Numbers.count(table.rows().size() - MAX_ROWS, "more row");
    return Stream.of(
        new TableBlock(new Table(table.columns(), rows)),
        new Paragraphs(List.of("The report has " + rest + ".")));
  }
}
