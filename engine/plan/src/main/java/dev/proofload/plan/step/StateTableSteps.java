package dev.proofload.plan.step;

import static dev.proofload.plan.model.PlanKey.optional;
import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Scenario;
import dev.proofload.StateTable;
import dev.proofload.User;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.spi.SequentialScenario;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A state table whose state is some of the user's saved values. */
final class StateTableSteps {
  private static final Shape.Fields ROW =
      fields(
          "table row",
          required(
              "when",
              Shape.listOf(Shape.TEXT),
              "A pattern for each part of the state. `*` is any text."),
          optional("chance", Shape.TEXT, "The share of its matches that it takes: `3%` or `0.03`."),
          optional("then", Shape.TEXT, "The name of a row whose steps save the next state."),
          optional("end", Shape.TEXT, "The name of a row that ends the entity."),
          optional(
              "steps", StepCompiler.LIST, "What the row does. A row that ends may have none."));

  static final StepKind TABLE =
      StepKind.of(
          fields(
              "table step",
              required("table", Shape.TEXT, "A state table's name. It runs until a row ends it."),
              required(
                  "state",
                  Shape.listOf(Shape.TEXT),
                  "The names of the saved values that are the state."),
              required("rows", Shape.listOf(ROW), "In order. The first that matches acts."),
              optional(
                  "limit", Shape.NUMBER, "The most transitions for one entity. Default: 20,000.")),
          (node, compiler) -> new StateTableSteps(node, compiler).compile(node));

  /** One user's values and its own copies of the rows' steps, so that users share the table. */
  private record Entity(Values values, List<Scenario> rows) {}

  private final StepCompiler compiler;
  private final List<String> state = new ArrayList<>();
  private final List<CompiledStep> bodies = new ArrayList<>();
  private final StateTable.Builder<Entity> rows;
  private boolean anyChance;

  private StateTableSteps(YamlNode node, StepCompiler compiler) {
    this.compiler = compiler;
    for (YamlNode name : node.items("state")) {
      if (!compiler.scope().isSaved(name.text())) {
        throw name.error(
            "No earlier step saves '%s'. Save it where the entity is created.%s"
                .formatted(
                    Text.plain(name.text()),
                    Text.suggestion(name.text(), compiler.scope().saved())));
      }
      state.add(name.text());
    }
    rows =
        node.get("state")
            .location()
            .locateErrors(() -> StateTable.of(state.stream().map(StateTableSteps::part).toList()));
  }

  private static Function<Entity, String> part(String name) {
    return entity -> ValueSource.asText(entity.values().require(name));
  }

  private CompiledStep compile(YamlNode node) {
    rows.named(compiler.constants().nonSecretText(node.get("table")));
    node.find("limit")
        .ifPresent(
            limit ->
                limit
                    .location()
                    .locateErrors(() -> rows.limit(compiler.constants().integer(limit))));
    // Any row may have run before any other.
    compiler.scope().declareSavesIn(node.get("rows"));
    node.items("rows").forEach(row -> row.location().locateErrors(() -> add(row)));
    StateTable<Entity> table = rows.build();
    CompiledStep driven =
        () -> {
          List<Scenario> own = bodies.stream().map(CompiledStep::get).toList();
          return new SequentialScenario(own) {
            @Override
            public void run(User user) throws Exception {
              Values values = Values.of(user);
              state.forEach(values::disclose);
              table.drive(user, new Entity(values, own));
            }
          };
        };
    return driven.withStepNames(
        bodies.stream().flatMap(body -> body.stepNames().stream()).toList());
  }

  private StateTable.Builder<Entity> add(YamlNode row) {
    row.atMostOneOf("then", "end");
    PlanConstants constants = compiler.constants();
    boolean ends = row.has("end");
    if (!ends && !row.has("then")) {
      throw row.error("This row needs a name: 'then: NAME', or 'end: NAME' if it ends the entity.");
    }
    String name = constants.nonSecretText(row.get(ends ? "end" : "then"));
    double chance =
        row.find("chance").map(c -> constants.parse(c, StateTableSteps::parseChance)).orElse(1.0);
    anyChance |= chance < 1;
    StateTable.Row<Entity> when =
        rows.when(row.items("when").stream().map(constants::text).toArray(String[]::new))
            .chance(chance);
    if (ends && !row.has("steps")) {
      return when.end(name);
    }
    YamlNode body = row.get("steps");
    if (!ends && !anyChance && !maySaveState(body)) {
      throw row.error(
          "This row would repeat for ever, since it saves none of the state (%s). Save it from the reply, or use 'end'."
              .formatted(Text.list(state)));
    }
    int index = bodies.size();
    bodies.add(compiler.nonEmptyList(body).withStepNames(List.of(name)));
    StateTable.Handler<Entity> handler =
        (user, entity) -> {
          entity.rows().get(index).run(user);
          return entity;
        };
    return ends ? when.end(name, handler) : when.then(name, handler);
  }

  private boolean maySaveState(YamlNode body) {
    return body.hasAnywhere("java")
        || state.stream().anyMatch(VariableScope.savesIn(body)::contains);
  }

  private static double parseChance(String text) {
    double number = PlanConstants.number(text.replaceFirst("\\s*%$", ""));
    return text.endsWith("%") ? BigDecimal.valueOf(number).movePointLeft(2).doubleValue() : number;
  }
}
