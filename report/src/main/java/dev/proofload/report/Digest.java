package dev.proofload.report;

import dev.proofload.analysis.Answer;
import dev.proofload.report.Section.Block;
import dev.proofload.report.Section.Grid;
import dev.proofload.report.Section.Sentences;
import dev.proofload.report.Table.Row;
import dev.proofload.store.RunInfo;
import dev.proofload.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A run's page cut down to what a CI job's summary has room for. */
final class Digest {
  private static final int MOST_ROWS = 50;

  private Digest() {}

  static Page of(RunInfo info, Answer answer) {
    List<Section> sections =
        RunPage.findings(answer, new History()).stream()
            .map(s -> new Section(s.title(), s.blocks().stream().flatMap(Digest::cut).toList()))
            .toList();
    return RunPage.of(info, answer, sections);
  }

  /** A long table keeps its first rows and its last, which is the total where there is one. */
  private static Stream<Block> cut(Block block) {
    if (!(block instanceof Grid(Table table)) || table.rows().size() <= MOST_ROWS) {
      return Stream.of(block);
    }
    List<Row> rows = new ArrayList<>(table.rows().subList(0, MOST_ROWS - 1));
    rows.add(table.rows().getLast());
    String rest = Numbers.count(table.rows().size() - MOST_ROWS, "more row");
    return Stream.of(
        new Grid(new Table(table.columns(), rows)),
        new Sentences(List.of("The report has " + rest + ".")));
  }
}
