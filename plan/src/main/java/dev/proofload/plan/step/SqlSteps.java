package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.optional;
import static dev.proofload.plan.model.Key.required;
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
import dev.proofload.plan.step.Checks.Check;
import dev.proofload.plan.step.Checks.Picker;
import dev.proofload.plan.value.Constants;
import dev.proofload.plan.value.Part;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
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

  private static final String OUT = "out.";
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
                  CONDITIONS.titled("sql until").and(Checks.POLLING),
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
              required("steps", Steps.LIST, "Its steps.")),
          SqlSteps::transaction);

  private SqlSteps() {}

  public static Database database(Node node, Constants fixed) {
    Node url = node.get("url");
    Database database = url.place().blame(() -> Database.at(fixed.text(url)));
    url.place().blame(database::driver);
    for (Node.Entry entry : node.entries("properties")) {
      database = database.property(entry.name(), fixed.text(entry.value()));
    }
    database = node.find("user").map(fixed::text).map(database::user).orElse(database);
    database = node.find("password").map(fixed::text).map(database::password).orElse(database);
    database
        .secrets()
        .forEach(
            (name, value) -> {
              if (name.equals("password")) {
                fixed.hidden().add(value);
              }
            });
    return node.find("timeout").map(fixed::time).map(database::timeout).orElse(database);
  }

  private static Step statement(Node node, Steps steps) {
    Database database = databaseOf(steps);
    Node text = node.get("sql");
    SqlTemplate template =
        SqlTemplate.of(
            text,
            part ->
                node.has("out") && part.name().startsWith(OUT)
                    ? out(node.get("out"), part.name().substring(OUT.length()), steps)
                    : steps.scope().hole(text, part));
    Checks<Rows> checks =
        Checks.of(node, steps.scope(), all -> conditions(all, steps), from -> column(from.text()));
    List<Value> parameters = template.parameters();
    return checks
        .step(
            node,
            steps,
            Sql.nameOf(Part.asName(text)),
            (values, name, judge) -> {
              @Nullable Object[] bound = Step.filling(values, name, () -> bind(parameters, values));
              Jdbc.of(values.user(), database)
                  .sql(template.sql(), bound)
                  .name(name)
                  .check(judge)
                  .run();
            })
        .startingWith(user -> Jdbc.of(user, database));
  }

  private static Value out(Node types, String name, Steps steps) {
    return new Value.Fixed(new Out(name, steps.fixed().choice(types.get(name), JDBCType.values())));
  }

  private static @Nullable Object[] bind(List<Value> parameters, Values values) {
    @Nullable Object[] bound = new Object[parameters.size()];
    for (int i = 0; i < bound.length; i++) {
      bound[i] = bindable(parameters.get(i).of(values));
    }
    return bound;
  }

  /** Even a number goes as text, so that it takes its parameter's type and not Java's. */
  private static @Nullable Object bindable(Object value) {
    return value instanceof NullNode ? null : value instanceof Out ? value : value.toString();
  }

  private static List<Check<Rows>> conditions(Node node, Steps steps) {
    List<Check<Rows>> checks = new ArrayList<>();
    node.find("rows").ifPresent(range -> checks.add(steps.fixed().parse(range, SqlSteps::rows)));
    for (Node.Entry entry : node.entries("columns")) {
      checks.add(Checks.equal(column(entry.name()), entry.value(), steps.scope()));
    }
    return checks;
  }

  private static Check<Rows> rows(String range) {
    String[] ends = range.split("\\.\\.", 2);
    String last = ends[ends.length - 1];
    double least = Constants.number(ends[0]);
    double most = last.isBlank() ? Double.POSITIVE_INFINITY : Constants.number(last);
    return new Check<>(
        "row count",
        (values, rows) ->
            rows.count() >= least && rows.count() <= most
                ? Optional.empty()
                : Optional.of("is " + rows.count() + ", not " + range));
  }

  private static Picker<Rows> column(String name) {
    return new Picker<>(
        "column " + name,
        rows -> rows.first().isEmpty() ? Optional.empty() : Optional.of(value(rows.value(name))));
  }

  /** Java would write a floating-point 10000000 as 1.0E7. */
  private static Object value(@Nullable Object cell) {
    boolean real = cell instanceof Double || cell instanceof Float;
    return real && cell instanceof Number number && Double.isFinite(number.doubleValue())
        ? Value.from(new BigDecimal(number.toString()).stripTrailingZeros())
        : Value.from(cell);
  }

  private static Step transaction(Node node, Steps steps) {
    Database database = databaseOf(steps);
    String name = steps.fixed().shown(node.get("transaction"));
    node.get("steps")
        .walk(
            inner -> {
              if (inner.has("transaction") && inner.has("steps")) {
                throw inner.mistake("A transaction cannot be inside another.");
              }
            });
    return steps
        .some(node.get("steps"))
        .within((user, all) -> Jdbc.of(user, database).transaction(name, () -> all.run(user)))
        .recording(List.of(name, name + " commit"));
  }

  private static Database databaseOf(Steps steps) {
    return steps
        .database()
        .orElseThrow(
            () ->
                new BadInput(
                    "The plan names no database. Add jdbc: {url: …, user: …, password: …}."));
  }
}
