package dev.proofload.report;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a table as CSV, escaping cells that a spreadsheet would run as formulas. */
public final class CsvFormat {
  /** Where the separator is a semicolon, a spreadsheet begins a cell after each one. */
  private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[\\s\"]*[=+\\-@＝＋－＠])");

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  private CsvFormat() {}

  public static String of(Table table) {
    List<String> headings = table.columns().stream().map(Table.Column::heading).toList();
    return of(List.of(new Table.Row(Table.Tone.PLAIN, headings))) + of(table.rows());
  }

  /** Rows alone, for a file that is written in parts. */
  public static String of(List<Table.Row> rows) {
    StringWriter text = new StringWriter();
    try (CsvWriter csv = CsvWriter.builder().build(text)) {
      rows.forEach(
          row -> csv.writeRecord(row.cells().stream().map(CsvFormat::escapeFormula).toList()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** A machine-readable number: six significant digits, and no unit, separator or exponent. */
  public static String number(@Nullable Double value) {
    return number(value, 6);
  }

  public static String number(@Nullable Double value, int digits) {
    return value == null || !Double.isFinite(value)
        ? ""
        : BigDecimal.valueOf(value)
            .round(new MathContext(digits))
            .stripTrailingZeros()
            .toPlainString();
  }

  private static String escapeFormula(String cell) {
    return NUMBER.matcher(cell).matches() ? cell : FORMULA.matcher(cell).replaceAll("$1'");
  }
}
