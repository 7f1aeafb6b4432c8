package dev.proofload.report.run;

import dev.proofload.analysis.soak.SoakAnswer;
import dev.proofload.report.CsvFormat;
import dev.proofload.report.Table;
import dev.proofload.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A soak over time, for a spreadsheet. Every cell under the headings is a number, or empty. */
final class SoakHistoryCsv {
  private SoakHistoryCsv() {}

  static String of(SoakAnswer.Series series) {
    Map<String, List<Double>> columns = new LinkedHashMap<>();
    columns.put("seconds", series.time());
    columns.put("passes", series.passes());
    columns.put("failed", series.failed());
    // Each heading starts with a fixed word, so that a spreadsheet cannot read it as a formula.
    series.gauges().forEach((name, values) -> columns.put("gauge " + name, values));
    series.modules().forEach((name, values) -> columns.put("running " + name, values));
    List<List<String>> rows = new ArrayList<>();
    rows.add(columns.keySet().stream().map(h -> Text.plain(h).replace(';', ',')).toList());
    for (int i = 0; i < series.time().size(); i++) {
      int row = i;
      rows.add(
          columns.values().stream().map(values -> CsvFormat.number(values.get(row), 9)).toList());
    }
    return CsvFormat.of(
        rows.stream().map(cells -> new Table.Row(Table.Tone.PLAIN, cells)).toList());
  }
}
