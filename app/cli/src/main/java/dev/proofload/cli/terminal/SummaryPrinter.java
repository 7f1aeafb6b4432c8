package dev.proofload.cli.terminal;

import dev.proofload.Result;
import dev.proofload.TableResult;
import dev.proofload.analysis.Answer;
import dev.proofload.metrics.UserStatus;
import dev.proofload.report.Section;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.run.AnswerView;
import dev.proofload.report.tables.NodeTable;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.report.tables.StateTableSection;
import dev.proofload.report.tables.TargetTables;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints the summary at the end of a run. */
public final class SummaryPrinter {
  private static final int MAX_ROWS = 40;
  private static final int MAX_RANKED_ROWS = 15;
  private static final int MAX_ERRORS = 10;

  private final PrintStream out;
  private final TerminalCapabilities screen;

  public SummaryPrinter(Terminal console) {
    this.out = console.out();
    this.screen = console.outScreen();
  }

  /** Prints the verdict, and then the metrics behind it. */
  public void print(Answer answer) {
    Result result = answer.result();
    AnswerView own = AnswerView.of(answer);
    verdict(result);
    own.sections().forEach(this::section);
    if (!own.listsPhases()) {
      metrics(result);
    }
    table(NodeTable.of(result));
    errorsAndNotes(result);
  }

  /** Prints a section without its charts. */
  public void section(Section section) {
    for (Section.Block block : section.blocks()) {
      switch (block) {
        case Section.TableBlock grid -> table(grid.table());
        case Section.Paragraphs text ->
            paragraph(text.sentences().stream().map(line -> "  " + Text.plain(line)).toList());
        default -> {}
      }
    }
  }

  private void metrics(Result result) {
    if (result.rules().size() > 1) {
      table(ResultTables.rules(result));
    }
    table(ResultTables.phases(result));
    if (result.iterations().scheduled() > 0) {
      table(ResultTables.steps(result));
      paragraph(List.of("  " + ResultTables.iterations(result)));
    }
    table(ResultTables.otherTimes(result));
    table(ResultTables.counters(result));
    table(ResultTables.gauges(result));
    result.tables().forEach(this::stateTable);
    int columns = screen.columns().getAsInt();
    firstRows(TargetTables.briefMethods(result.methods(), columns >= 120));
    firstRows(TargetTables.statements(result.statements(), Math.max(40, columns - 4)));
  }

  /** For a table that is ranked. */
  private void firstRows(Table table) {
    List<Row> rows = table.rows().stream().limit(MAX_RANKED_ROWS).toList();
    List<String> lines = new ArrayList<>(TextTable.lines(new Table(table.columns(), rows), screen));
    lines.addAll(moreRowsLine(table.rows().size() - rows.size()));
    paragraph(lines);
  }

  private void stateTable(TableResult table) {
    List<String> lines = new ArrayList<>(List.of("  " + StateTableSection.title(table)));
    StateTableSection.sentences(table).forEach(sentence -> lines.add("  " + sentence));
    StateTableSection.inFlight(table).forEach(bars -> lines.add("  " + bars));
    paragraph(lines);
    table(StateTableSection.rows(table));
  }

  public void verdict(Result result) {
    Result last = result.concluded();
    verdict(ResultTables.verdict(last), ResultTables.tone(last), last.reason());
  }

  public void verdict(String word, Tone tone, String reason) {
    paragraph(
        List.of(screen.paint(tone, word.toUpperCase(Locale.ROOT)) + "  " + Text.plain(reason)));
  }

  /** The errors, each with the first user who had it, and the notes. */
  public void errorsAndNotes(Result result) {
    List<String> lines = new ArrayList<>();
    for (Result.ErrorCount error : result.errors().stream().limit(MAX_ERRORS).toList()) {
      String what = Numbers.count(error.count()) + " × " + Text.plain(error.kind());
      lines.add("  " + screen.paint(Tone.BAD, what) + " in " + Text.plain(error.step()));
      String who = error.user() == null ? "" : "user " + error.user() + ": ";
      lines.add("    " + screen.faint(who + Text.plain(error.sample())));
    }
    lines.addAll(moreRowsLine(result.errors().size() - MAX_ERRORS));
    paragraph(lines);
    paragraph(
        result.notes().stream()
            .map(note -> "  " + screen.paint(Tone.DOUBTFUL, "Note:") + " " + Text.plain(note))
            .toList());
  }

  public void users(List<UserStatus> users) {
    paragraph(TextTable.lines(ResultTables.users(users.stream()), screen));
  }

  public void reportPath(Path page) {
    paragraph(List.of("Report: " + Text.plain(page.toString())));
  }

  /** A long table keeps its first rows and its last, which is the total where there is one. */
  public void table(Table table) {
    List<Row> rows = new ArrayList<>(table.rows());
    int hidden = Math.max(0, rows.size() - MAX_ROWS);
    if (hidden > 0) {
      rows.subList(MAX_ROWS - 1, rows.size() - 1).clear();
    }
    List<String> lines = new ArrayList<>(TextTable.lines(new Table(table.columns(), rows), screen));
    lines.addAll(moreRowsLine(hidden));
    paragraph(lines);
  }

  private List<String> moreRowsLine(int hidden) {
    return hidden > 0
        ? List.of(screen.faint("  and " + Numbers.count(hidden) + " more in the report"))
        : List.of();
  }

  private void paragraph(List<String> lines) {
    if (!lines.isEmpty()) {
      out.println("\n" + String.join("\n", lines));
    }
  }
}
