package dev.proofload.table;

import dev.proofload.BadInput;
import dev.proofload.TableResult.Heading;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A table's rows without their handlers. Tables with the same layout share their metrics. */
public final class StateTableLayout {
  private static final int MAX_ROWS = 10_000;

  private record Line(Heading heading, List<StateGlob> globs) {
    boolean matches(List<String> state) {
      for (int i = 0; i < globs.size(); i++) {
        if (!globs.get(i).matches(state.get(i))) {
          return false;
        }
      }
      return true;
    }

    boolean certain() {
      return heading.chance() == 1;
    }
  }

  final String name;
  final String id;
  final List<Heading> headings;
  private final List<Line> lines;

  private StateTableLayout(String name, List<Line> lines) {
    this.name = name;
    this.lines = List.copyOf(lines);
    headings = lines.stream().map(Line::heading).toList();
    id = ContentIds.of(List.of(name, headings.toString()));
  }

  public boolean ends(int row) {
    return headings.get(row).ends();
  }

  /** The rows that match a state, down to the first that has no chance to fall through. */
  int[] candidates(List<String> state) {
    IntStream.Builder rows = IntStream.builder();
    for (int row = 0; row < lines.size(); row++) {
      if (lines.get(row).matches(state)) {
        rows.add(row);
        if (lines.get(row).certain()) {
          break;
        }
      }
    }
    return rows.build().toArray();
  }

  /** Checks each row as it is added, so that a plan can point at its line. */
  public static final class Builder {
    private final int parts;
    private final List<Line> lines = new ArrayList<>();

    public Builder(int parts) {
      this.parts = parts;
    }

    public void add(Heading row) {
      if (lines.size() == MAX_ROWS) {
        throw refusal(
            row, "is one too many: a table may have 10,000. Cover several states with *.");
      } else if (row.name().isBlank()) {
        throw refusal(row, "has no name. Give it one.");
      } else if (row.when().size() != parts) {
        throw refusal(
            row,
            "has %s, but the state has %s. Give one for each part, with * for any value."
                .formatted(
                    Numbers.count(row.when().size(), "pattern"), Numbers.count(parts, "part")));
      } else if (row.chance() == 0) {
        throw refusal(row, "can never match: its chance is 0. Raise it, or remove the row.");
      } else if (!(row.chance() > 0 && row.chance() <= 1)) {
        throw refusal(
            row,
            "has a chance of %s. Give a share of at most 1, such as 0.03 for 3%%."
                .formatted(row.chance()));
      }
      for (int above = 0; above < lines.size(); above++) {
        Line line = lines.get(above);
        if (line.certain() && line.matches(row.when())) {
          throw refusal(
              row,
              "can never match: row %s takes all of its states first. Move it above that row."
                  .formatted(describe(above, line.heading())));
        }
      }
      lines.add(new Line(row, row.when().stream().map(StateGlob::new).toList()));
    }

    public StateTableLayout build(String name) {
      if (lines.isEmpty()) {
        throw new BadInput("The state table has no rows. Add one.");
      }
      return new StateTableLayout(name, lines);
    }

    private BadInput refusal(Heading row, String causeAndFix) {
      return new BadInput(Text.plain("Row " + describe(lines.size(), row) + " " + causeAndFix));
    }

    private static String describe(int index, Heading row) {
      return "%d ('%s' when %s)".formatted(index + 1, row.name(), String.join(", ", row.when()));
    }
  }
}
