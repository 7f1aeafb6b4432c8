package dev.proofload.analysis.scale;

import dev.proofload.feed.CsvTable;
import dev.proofload.text.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A table's decimal mark and thousands separator. A table uses one notation throughout, so any
 * value can decide it.
 */
enum NumberNotation {
  POINT(".", ","),
  COMMA(",", ".");

  private static final Pattern PADDING = Pattern.compile("[\\s\\p{Z}'’]|/s$");

  private final String decimal;
  private final String grouping;
  private final Pattern pattern;

  NumberNotation(String decimal, String grouping) {
    this.decimal = decimal;
    this.grouping = grouping;
    pattern =
        Pattern.compile(
            "[-+]?(?=[%1$s]?\\d)([1-9]\\d{0,2}([%2$s]\\d{2,3}){0,4}[%2$s]\\d{3}|\\d*)([%1$s]\\d*)?([eE][-+]?\\d{1,3})?"
                .formatted(decimal, grouping));
  }

  static NumberNotation of(CsvTable table, List<CsvTable.Row> rows) {
    Set<NumberNotation> possible = EnumSet.allOf(NumberNotation.class);
    for (CsvTable.Row row : rows) {
      for (String value : row.values()) {
        possible.removeIf(notation -> !notation.matches(value));
        if (possible.isEmpty()) {
          throw table.rowError(
              row,
              value.isBlank()
                  ? "a value is missing. Fill it in, or remove the row."
                  : "'%s' is not a number%s. Fix it, or remove the row."
                      .formatted(
                          Text.plain(Text.shorten(value, 40)),
                          POINT.matches(value) || COMMA.matches(value)
                              ? " written like those before it"
                              : ""));
        }
      }
    }
    if (possible.size() > 1 && table.separator() != ',') {
      rows.forEach(row -> row.values().forEach(value -> refuseIfAmbiguous(table, row, value)));
    }
    return possible.iterator().next();
  }

  /**
   * Files separated by semicolons usually have decimal commas, but not always. Those with tabs or
   * bars have decimal points.
   */
  private static void refuseIfAmbiguous(CsvTable table, CsvTable.Row row, String value) {
    if (value.contains(",") || (value.contains(".") && table.separator() == ';')) {
      throw table.rowError(
          row,
          "'%s' could have a decimal mark or a thousands separator. Remove the separator, or add a 0 after the decimals."
              .formatted(Text.plain(value.strip())));
    }
  }

  double parse(String value) {
    return Double.parseDouble(withoutPadding(value).replace(grouping, "").replace(decimal, "."));
  }

  private boolean matches(String value) {
    return pattern.matcher(withoutPadding(value)).matches();
  }

  private static String withoutPadding(String value) {
    return PADDING.matcher(value).replaceAll("");
  }
}
