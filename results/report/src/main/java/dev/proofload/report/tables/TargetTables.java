package dev.proofload.report.tables;

import static dev.proofload.text.Numbers.count;
import static dev.proofload.text.Numbers.millis;

import dev.proofload.Result;
import dev.proofload.Result.Latency;
import dev.proofload.Result.Method;
import dev.proofload.Result.Statement;
import dev.proofload.metrics.MethodName;
import dev.proofload.report.Section;
import dev.proofload.report.Section.Paragraphs;
import dev.proofload.report.Section.TableBlock;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where the target itself spent its time: in which methods, and in which SQL statements. */
public final class TargetTables {
  private TargetTables() {}

  public static List<Section> sections(Result result) {
    return List.of(
        section(
            "Methods",
            "The most self time comes first: that is a method's time outside the timed methods that"
                + " it calls. Delta is max less min.",
            methods(result.methods())),
        section(
            "Statements",
            "As the database timed them, with the most time first. Literals are left out.",
            statements(result.statements(), Integer.MAX_VALUE)));
  }

  /** For a terminal: short names, and more percentiles if it is wide. */
  public static Table briefMethods(List<Method> methods, boolean wide) {
    Map<String, Long> classesPerName =
        methods.stream()
            .map(Method::service)
            .distinct()
            .collect(Collectors.groupingBy(TargetTables::simpleName, Collectors.counting()));
    return Table.of(
        "Method|>Count|>Mean|>Min|>Max|>Delta|" + (wide ? ">p50|>p95|" : "") + ">p99|>Self",
        methods.stream()
            .map(
                method -> {
                  MethodName name = MethodName.of(method);
                  String service = simpleName(name.service());
                  Latency time = method.latencyMs();
                  return row(
                      List.of(
                          (classesPerName.getOrDefault(service, 1L) > 1 ? name.service() : service)
                              + "."
                              + name.method()
                              + name.signature(),
                          count(method.count())),
                      List.of(time.mean(), time.min(), time.max(), method.deltaMs()),
                      wide
                          ? List.of(time.p50(), time.p95(), time.p99(), method.selfMs())
                          : List.of(time.p99(), method.selfMs()));
                }));
  }

  /** With each statement's text cut to {@code longest} characters. */
  public static Table statements(List<Statement> statements, int longest) {
    return Table.of(
        "Statement|>Count|>Mean|>Total|>Rows|>From cache",
        statements.stream()
            .map(
                runs -> {
                  long blocks = runs.blocksHit() + runs.blocksRead();
                  return Row.of(
                      Tone.PLAIN,
                      Text.shorten(runs.sql(), longest),
                      count(runs.count()),
                      millis(runs.totalMs() / Math.max(1, runs.count())),
                      millis(runs.totalMs()),
                      count(runs.rows()),
                      blocks == 0
                          ? ResultTables.NONE
                          : Numbers.percent((double) runs.blocksHit() / blocks));
                }));
  }

  private static Table methods(List<Method> methods) {
    return Table.of(
        "Service|Method|>Count|>Threw|>Mean|>Min|>Max|>Delta|>p50|>p95|>p99|>Total|>Self",
        methods.stream()
            .map(
                method -> {
                  Latency time = method.latencyMs();
                  return row(
                      List.of(
                          method.service(),
                          method.method() + MethodName.of(method).signature(),
                          count(method.count()),
                          count(method.threw())),
                      List.of(time.mean(), time.min(), time.max(), method.deltaMs()),
                      List.of(
                          time.p50(), time.p95(), time.p99(), method.totalMs(), method.selfMs()));
                }));
  }

  private static Row row(List<String> first, List<Double> range, List<Double> rest) {
    Stream<String> times = Stream.concat(range.stream(), rest.stream()).map(Numbers::millis);
    return new Row(Tone.PLAIN, Stream.concat(first.stream(), times).toList());
  }

  private static Section section(String title, String how, Table table) {
    return Section.of(
        title,
        new Paragraphs(table.rows().isEmpty() ? List.of() : List.of(how)),
        new TableBlock(table));
  }

  private static String simpleName(String service) {
    return service.substring(service.lastIndexOf('.') + 1);
  }
}
