package dev.proofload.cli.terminal;

import dev.proofload.Result;
import dev.proofload.TableResult;
import dev.proofload.analysis.Answer;
import dev.proofload.engine.UserStatus;
import dev.proofload.report.NodeTable;
import dev.proofload.report.Presentation;
import dev.proofload.report.Section;
import dev.proofload.report.StateTables;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.Tables;
import dev.proofload.report.TargetTables;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The closing words of a run, piece by piece. */
public final class Summary {
  private static final int MOST_ROWS = 40;
  private static final int MOST_RANKED = 15;
  private static final int MOST_ERRORS = 10;

  private final PrintStream out;
  private final Screen screen;

  public Summary(Console console) {
    this.out = console.out();
    this.screen = console.outScreen();
  }

  /** The verdict first, then the figures behind it. */
  public void all(Answer answer) {
    Result result = answer.result();
    Presentation own = Presentation.of(answer);
    verdict(result);
    own.sections().forEach(this::section);
    if (!own.tellsPhases()) {
      figures(result);
    }
    table(NodeTable.of(result));
    troubles(result);
  }

  /** What a terminal can show of a section: all but its charts. */
  public void section(Section section) {
    for (Section.Block block : section.blocks()) {
      switch (block) {
        case Section.Grid grid -> table(grid.table());
        case Section.Sentences text ->
            paragraph(text.sentences().stream().map(line -> "  " + Text.plain(line)).toList());
        default -> {}
      }
    }
  }

  private void figures(Result result) {
    if (result.rules().size() > 1) {
      table(Tables.rules(result));
    }
    table(Tables.phases(result));
    if (result.iterations().scheduled() > 0) {
      table(Tables.steps(result));
      paragraph(List.of("  " + Tables.iterations(result)));
    }
    table(Tables.otherTimes(result));
    table(Tables.counters(result));
    table(Tables.gauges(result));
    result.tables().forEach(this::stateTable);
    int columns = screen.columns().getAsInt();
    firstRows(TargetTables.briefMethods(result.methods(), columns >= 120));
    firstRows(TargetTables.statements(result.statements(), Math.max(40, columns - 4)));
  }

  /** For a table that is ranked. */
  private void firstRows(Table table) {
    List<Row> rows = table.rows().stream().limit(MOST_RANKED).toList();
    List<String> lines = new ArrayList<>(TextTable.lines(new Table(table.columns(), rows), screen));
    lines.addAll(more(table.rows().size() - rows.size()));
    paragraph(lines);
  }

  private void stateTable(TableResult table) {
    List<String> lines = new ArrayList<>(List.of("  " + StateTables.title(table)));
    StateTables.sentences(table).forEach(sentence -> lines.add("  " + sentence));
    StateTables.inFlight(table).forEach(bars -> lines.add("  " + bars));
    paragraph(lines);
    table(StateTables.rows(table));
  }

  public void verdict(Result result) {
    Result last = result.concluded();
    verdict(Tables.verdict(last), Tables.tone(last), last.reason());
  }

  public void verdict(String word, Tone tone, String reason) {
    paragraph(
        List.of(screen.paint(tone, word.toUpperCase(Locale.ROOT)) + "  " + Text.plain(reason)));
  }

  /** The errors, each with the first user who had it, and the notes. */
  public void troubles(Result result) {
    List<String> lines = new ArrayList<>();
    for (Result.ErrorCount error : result.errors().stream().limit(MOST_ERRORS).toList()) {
      String what = Numbers.count(error.count()) + " × " + Text.plain(error.kind());
      lines.add("  " + screen.paint(Tone.BAD, what) + " in " + Text.plain(error.step()));
      String who = error.user() == null ? "" : "user " + error.user() + ": ";
      lines.add("    " + screen.faint(who + Text.plain(error.sample())));
    }
    lines.addAll(more(result.errors().size() - MOST_ERRORS));
    paragraph(lines);
    paragraph(
        result.notes().stream()
            .map(note -> "  " + screen.paint(Tone.DOUBTFUL, "Note:") + " " + Text.plain(note))
            .toList());
  }

  public void users(List<UserStatus> users) {
    paragraph(TextTable.lines(Tables.users(users.stream()), screen));
  }

  public void report(Path page) {
    paragraph(List.of("Report: " + Text.plain(page.toString())));
  }

  /** A long table keeps its first rows and its last, which is the total where there is one. */
  public void table(Table table) {
    List<Row> rows = new ArrayList<>(table.rows());
    int hidden = Math.max(0, rows.size() - MOST_ROWS);
    if (hidden > 0) {
      rows.subList(MOST_ROWS - 1, rows.size() - 1).clear();
    }
    List<String> lines = new ArrayList<>(TextTable.lines(new Table(table.columns(), rows), screen));
    lines.addAll(more(hidden));
    paragraph(lines);
  }

  private List<String> more(int hidden) {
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
