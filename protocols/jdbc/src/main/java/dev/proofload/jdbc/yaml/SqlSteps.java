package dev.proofload.jdbc.yaml;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.jdbc.Database;
import dev.proofload.jdbc.Jdbc;
import dev.proofload.jdbc.Out;
import dev.proofload.jdbc.Rows;
import dev.proofload.jdbc.Sql;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.StepChecks;
import dev.proofload.plan.spi.StepChecks.Check;
import dev.proofload.plan.spi.StepChecks.Extractor;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.TemplatePart;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.NullNode;

/** Statements and transactions. */
final class SqlSteps {
  private static final String OUT_PREFIX = "out.";
  private static final Shape.Fields CONDITIONS =
      fields(
          "sql expect",
          optional(
              "rows", Shape.NUMBER, "How many rows came back or changed: `1`, `1..20` or `1..`."),
          optional("columns", Shape.data(Shape.DATA), "Values of the first row, by column."));

  static final StepKind SQL =
      StepKind.of(
          fields(
              "sql step",
              required("sql", TEXT, "A query, update or call. Each `${…}` is a bound parameter."),
              optional("name", TEXT, "The step's name. Default: its SQL."),
              optional(
                  "out",
                  Shape.named(TEXT),
                  "The JDBC type of each OUT parameter, which the SQL has as `${out.NAME}`."),
              optional("expect", CONDITIONS, "What the result must be."),
              optional(
                  "until",
                  CONDITIONS.titled("sql until").and(StepChecks.POLLING_KEYS),
                  "Repeats it until this holds."),
              optional(
                  "save",
                  Shape.named(TEXT),
                  "Names for columns of the first row, or for OUT parameters.")),
          SqlSteps::statement);

  static final StepKind TRANSACTION =
      StepKind.of(
          fields(
              "transaction step",
              required(
                  "transaction",
                  TEXT,
                  "Its name. It commits at its end, or rolls back if a step fails."),
              required("steps", StepCompiler.LIST, "Its steps.")),
          SqlSteps::transaction);

  private SqlSteps() {}

  private static CompiledStep statement(YamlNode node, StepCompiler compiler) {
    Database database = JdbcSettings.databaseOf(compiler);
    YamlNode text = node.get("sql");
    SqlTemplate template =
        SqlTemplate.of(
            text,
            part ->
                node.has("out") && part.name().startsWith(OUT_PREFIX)
                    ? out(node.get("out"), part.name().substring(OUT_PREFIX.length()), compiler)
                    : compiler.scope().placeholder(text, part));
    StepChecks<Rows> checks =
        StepChecks.of(
            node, compiler.scope(), all -> conditions(all, compiler), from -> column(from.text()));
    List<ValueSource> parameters = template.parameters();
    return checks
        .step(
            node,
            compiler,
            Sql.nameOf(TemplatePart.asName(text)),
            (values, name, check) -> {
              @Nullable Object[] bound =
                  CompiledStep.buildOrFail(values, name, () -> bind(parameters, values));
              Jdbc.of(values.user(), database)
                  .sql(template.sql(), bound)
                  .name(name)
                  .check(check)
                  .run();
            })
        .onUserStart(user -> Jdbc.of(user, database));
  }

  private static ValueSource out(YamlNode types, String name, StepCompiler compiler) {
    return new ValueSource.Constant(
        new Out(name, compiler.constants().choice(types.get(name), JDBCType.values())));
  }

  private static @Nullable Object[] bind(List<ValueSource> parameters, Values values) {
    @Nullable Object[] bound = new Object[parameters.size()];
    for (int i = 0; i < bound.length; i++) {
      bound[i] = bindable(parameters.get(i).evaluate(values));
    }
    return bound;
  }

  /** Even a number goes as text, so that it takes its parameter's type and not Java's. */
  private static @Nullable Object bindable(Object value) {
    return value instanceof NullNode ? null : value instanceof Out ? value : value.toString();
  }

  private static List<Check<Rows>> conditions(YamlNode node, StepCompiler compiler) {
    List<Check<Rows>> checks = new ArrayList<>();
    node.find("rows")
        .ifPresent(range -> checks.add(compiler.constants().parse(range, SqlSteps::rows)));
    for (YamlNode.Entry entry : node.entries("columns")) {
      checks.add(StepChecks.equal(column(entry.name()), entry.value(), compiler.scope()));
    }
    return checks;
  }

  private static Check<Rows> rows(String range) {
    String[] ends = range.split("\\.\\.", 2);
    String last = ends[ends.length - 1];
    double least = PlanConstants.number(ends[0]);
    double most = last.isBlank() ? Double.POSITIVE_INFINITY : PlanConstants.number(last);
    return new Check<>(
        "row count",
        (values, rows) ->
            rows.count() >= least && rows.count() <= most
                ? Optional.empty()
                : Optional.of("is " + rows.count() + ", not " + range));
  }

  private static Extractor<Rows> column(String name) {
    return new Extractor<>(
        "column " + name,
        rows -> rows.first().isEmpty() ? Optional.empty() : Optional.of(value(rows.value(name))));
  }

  /** Java would write a floating-point 10000000 as 1.0E7. */
  private static Object value(@Nullable Object cell) {
    boolean real = cell instanceof Double || cell instanceof Float;
    return real && cell instanceof Number number && Double.isFinite(number.doubleValue())
        ? ValueSource.from(new BigDecimal(number.toString()).stripTrailingZeros())
        : ValueSource.from(cell);
  }

  private static CompiledStep transaction(YamlNode node, StepCompiler compiler) {
    Database database = JdbcSettings.databaseOf(compiler);
    String name = compiler.constants().nonSecretText(node.get("transaction"));
    node.get("steps")
        .walk(
            inner -> {
              if (inner.has("transaction") && inner.has("steps")) {
                throw inner.error("A transaction cannot be inside another.");
              }
            });
    return compiler
        .nonEmptyList(node.get("steps"))
        .wrappedIn((user, all) -> Jdbc.of(user, database).transaction(name, () -> all.run(user)))
        .withStepNames(List.of(name, name + " commit"));
  }
}
