package dev.proofload.report.compare;

import static dev.proofload.report.CsvFormat.number;

import dev.proofload.analysis.compare.Comparison;
import dev.proofload.analysis.compare.MethodChange;
import dev.proofload.analysis.compare.MethodChange.Calls;
import dev.proofload.analysis.compare.MetricChange;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A comparison as one table of plain numbers, with a row for each metric. */
public final class ComparisonCsv {
  private static final String CALLS = "|@_count|@_mean_ms|@_min_ms|@_max_ms|@_delta_ms";
  private static final String HEADINGS =
      "kind|service|name|figure|unit|verdict|reference|candidate|change|low|high|note|added_ms"
          + CALLS.replace("@", "reference")
          + CALLS.replace("@", "candidate");
  private static final int COLUMNS = HEADINGS.split("\\|", -1).length;

  private ComparisonCsv() {}

  public static Table of(Comparison all) {
    Stream<List<String>> rows =
        Stream.of(
                all.ratios().stream().map(ratio -> cells("ratio", "", ratio.figure(), ratio)),
                all.steps().stream()
                    .flatMap(s -> s.figures().stream().map(f -> cells("step", "", s.name(), f))),
                all.newSteps().stream().map(name -> List.of("step", "", name, "", "", "new")),
                all.vanishedSteps().stream()
                    .map(name -> List.of("step", "", name, "", "", "vanished")),
                all.iterations().stream().map(figure -> cells("iterations", "", "", figure)),
                all.methods().stream().map(ComparisonCsv::method))
            .flatMap(kind -> kind);
    return Table.of(HEADINGS, rows.map(ComparisonCsv::padded));
  }

  private static List<String> method(MethodChange method) {
    List<String> cells =
        new ArrayList<>(
            cells("method", method.service(), method.method() + method.signature(), method.time()));
    cells.add(number(method.addedMs()));
    cells.addAll(calls(method.referenceCalls()));
    cells.addAll(calls(method.candidateCalls()));
    return cells;
  }

  private static List<String> calls(@Nullable Calls calls) {
    return calls == null
        ? List.of("0", "", "", "", "")
        : List.of(
            Long.toString(calls.count()),
            number(calls.meanMs()),
            number(calls.minMs()),
            number(calls.maxMs()),
            number(calls.deltaMs()));
  }

  private static List<String> cells(String kind, String service, String name, MetricChange change) {
    return List.of(
        kind,
        service,
        name,
        change.figure(),
        change.unit().name().toLowerCase(Locale.ROOT),
        change.verdict().toString(),
        number(change.reference()),
        number(change.candidate()),
        number(change.change()),
        number(change.low()),
        number(change.high()),
        change.note());
  }

  private static Row padded(List<String> cells) {
    return new Row(
        Tone.PLAIN,
        Stream.concat(cells.stream(), Collections.nCopies(COLUMNS - cells.size(), "").stream())
            .toList());
  }
}
