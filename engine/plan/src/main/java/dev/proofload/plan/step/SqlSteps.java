package dev.proofload.plan.step;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.TEXT;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.BadInput;
import dev.proofload.jdbc.Database;
import dev.proofload.jdbc.Jdbc;
import dev.proofload.jdbc.Out;
import dev.proofload.jdbc.Rows;
import dev.proofload.jdbc.Sql;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.step.StepChecks.Check;
import dev.proofload.plan.step.StepChecks.Extractor;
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

/** The {@code jdbc} key, statements and transactions. */
public final class SqlSteps {
  public static final Shape DATABASE =
      fields(
          "jdbc",
          required("url", TEXT, "As in `jdbc:postgresql://localhost:5432/shop`."),
          optional("user", TEXT, "The user to log in as."),
          optional("password", Shape.SECRET, "Best given as `${env.NAME}`."),
          optional(
              "timeout",
              Shape.TIME,
              "For each statement, until its last row is read. Default: 30s."),
          optional("properties", Shape.data(TEXT), "Passed to the driver."));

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

  public static Database database(YamlNode node, PlanConstants constants) {
    YamlNode url = node.get("url");
    Database database = url.location().locateErrors(() -> Database.at(constants.text(url)));
    url.location().locateErrors(database::driver);
    for (YamlNode.Entry entry : node.entries("properties")) {
      database = database.property(entry.name(), constants.text(entry.value()));
    }
    database = node.find("user").map(constants::text).map(database::user).orElse(database);
    database = node.find("password").map(constants::text).map(database::password).orElse(database);
    database
        .secrets()
        .forEach(
            (name, value) -> {
              if (name.equals("password")) {
                constants.secrets().add(value);
              }
            });
    return node.find("timeout").map(constants::duration).map(database::timeout).orElse(database);
  }

  private static CompiledStep statement(YamlNode node, StepCompiler compiler) {
    Database database = databaseOf(compiler);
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
    Database database = databaseOf(compiler);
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

  private static Database databaseOf(StepCompiler compiler) {
    return compiler
        .database()
        .orElseThrow(
            () ->
                new BadInput(
                    "The plan names no database. Add jdbc: {url: …, user: …, password: …}."));
  }
}
