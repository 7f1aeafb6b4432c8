package dev.proofload.analysis.scale;

import dev.proofload.BadInput;
import dev.proofload.feed.CsvTable;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a CSV table of users and throughput, with any of the usual headings and number formats. */
public final class ThroughputCsv {
  private static final int MAX_ROWS = 100_000;
  private static final double MAX_VALUE = 1e12;

  // For each column, the likeliest names come first.
  private static final List<Pattern> USERS =
      List.of(
          Pattern.compile("users"),
          anyWord("v?users?|vus?|cus?|concurren\\w+|threads?|clients?|connections?|sessions?"),
          anyWord("n|load|size|workers?|nodes?|cpus?|cores?|processors?"));
  private static final List<Pattern> THROUGHPUT =
      List.of(
          Pattern.compile("throughput"),
          anyWord("throughput|tput|[tqr]p[sm]|i?ops|(per|/) ?(s|sec|second|min|minute)"),
          Pattern.compile("x|x n|rate"));
  private static final Pattern OTHER_COLUMNS =
      anyWord("latency|times?|duration|ms|seconds|p\\d+|errors?|failed|failures?|per user");

  private ThroughputCsv() {}

  public static List<Point> read(Path file) {
    return read(file, null, null);
  }

  /** A column whose name is null is found by its heading, or by its place in a table of two. */
  public static List<Point> read(
      Path file, @Nullable String usersColumn, @Nullable String throughputColumn) {
    try (CsvTable table = CsvTable.openNumeric(file)) {
      List<String> names = table.columns();
      int users = usersColumn == null ? findColumn(names, USERS) : table.column(usersColumn);
      int rate =
          throughputColumn == null ? findColumn(names, THROUGHPUT) : table.column(throughputColumn);
      if (names.size() == 2 && (users < 0 || rate < 0)) {
        users = users >= 0 ? users : rate == 0 ? 1 : 0;
        rate =
            rate >= 0 || OTHER_COLUMNS.matcher(normalize(names.get(1 - users))).find()
                ? rate
                : 1 - users;
      }
      if (users < 0 || rate < 0 || users == rate) {
        throw new BadInput(
            Text.plain(
                "%s: cannot tell which columns hold the users and the throughput. It has: %s. Name them with --users-column and --throughput-column."
                    .formatted(file, Text.shorten(Text.list(names), 500))));
      }
      return points(file, table, users, rate);
    }
  }

  private static List<Point> points(Path file, CsvTable table, int users, int rate) {
    List<CsvTable.Row> rows = new ArrayList<>();
    for (CsvTable.Row row = table.next(); row != null; row = table.next()) {
      if (rows.size() == MAX_ROWS) {
        throw table.rowError(row, "the table has over 100,000 rows. Keep a mean for each level.");
      }
      rows.add(
          new CsvTable.Row(row.line(), List.of(row.values().get(users), row.values().get(rate))));
    }
    if (rows.isEmpty()) {
      throw new BadInput(Text.plain(file + " has no rows. Add one for each level of users."));
    }
    NumberNotation notation = NumberNotation.of(table, rows);
    List<Point> points = new ArrayList<>();
    for (CsvTable.Row row : rows) {
      Point point =
          new Point(notation.parse(row.values().get(0)), notation.parse(row.values().get(1)));
      if (!(point.users() > 0 && point.throughput() >= 0)
          || Math.max(point.users(), point.throughput()) > MAX_VALUE) {
        throw table.rowError(
            row,
            "users must be above 0 and throughput at least 0, each up to 10^12. Fix the row or remove it.");
      }
      points.add(point);
    }
    return points;
  }

  /** The column that the first matching pattern finds, or -1 if there is none or more than one. */
  private static int findColumn(List<String> names, List<Pattern> patterns) {
    for (Pattern pattern : patterns) {
      int[] found =
          IntStream.range(0, names.size())
              .filter(i -> pattern.matcher(normalize(names.get(i))).matches())
              .filter(i -> !OTHER_COLUMNS.matcher(normalize(names.get(i))).find())
              .toArray();
      if (found.length > 0) {
        return found.length == 1 ? found[0] : -1;
      }
    }
    return -1;
  }

  private static String normalize(String name) {
    return Text.shorten(name, 200)
        .replaceAll("(?<=[a-z])(?=[A-Z])|(?=/)", " ")
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^a-z0-9/]+", " ")
        .strip();
  }

  /** Matches a name that has one of these as a word. */
  private static Pattern anyWord(String choices) {
    return Pattern.compile("^(.* )?(" + choices + ")( .*)?$");
  }
}
