package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.optional;
import static dev.proofload.plan.model.Key.required;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Scenario;
import dev.proofload.StateTable;
import dev.proofload.User;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.Constants;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
import dev.proofload.spi.InTurn;
import dev.proofload.text.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A state table whose state is some of the user's saved values. */
final class TableSteps {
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
          optional("steps", Steps.LIST, "What the row does. A row that ends may have none."));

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
          (node, steps) -> new TableSteps(node, steps).compile(node));

  /** One user's values and its own copies of the rows' steps, so that users share the table. */
  private record Entity(Values values, List<Scenario> rows) {}

  private final Steps steps;
  private final List<String> state = new ArrayList<>();
  private final List<Step> bodies = new ArrayList<>();
  private final StateTable.Builder<Entity> rows;
  private boolean anyChance;

  private TableSteps(Node node, Steps steps) {
    this.steps = steps;
    for (Node name : node.items("state")) {
      if (!steps.scope().isSaved(name.text())) {
        throw name.mistake(
            "No earlier step saves '%s'. Save it where the entity is created.%s"
                .formatted(
                    Text.plain(name.text()), Text.suggestion(name.text(), steps.scope().saved())));
      }
      state.add(name.text());
    }
    rows =
        node.get("state")
            .place()
            .blame(() -> StateTable.of(state.stream().map(TableSteps::part).toList()));
  }

  private static Function<Entity, String> part(String name) {
    return entity -> Value.asText(entity.values().require(name));
  }

  private Step compile(Node node) {
    rows.named(steps.fixed().shown(node.get("table")));
    node.find("limit")
        .ifPresent(limit -> limit.place().blame(() -> rows.limit(steps.fixed().whole(limit))));
    // Any row may have run before any other.
    steps.scope().declareSavesIn(node.get("rows"));
    node.items("rows").forEach(row -> row.place().blame(() -> add(row)));
    StateTable<Entity> table = rows.build();
    Step driven =
        () -> {
          List<Scenario> own = bodies.stream().map(Step::get).toList();
          return new InTurn(own) {
            @Override
            public void run(User user) throws Exception {
              Values values = Values.of(user);
              state.forEach(values::disclose);
              table.drive(user, new Entity(values, own));
            }
          };
        };
    return driven.recording(bodies.stream().flatMap(body -> body.names().stream()).toList());
  }

  private StateTable.Builder<Entity> add(Node row) {
    row.atMostOneOf("then", "end");
    Constants fixed = steps.fixed();
    boolean ends = row.has("end");
    if (!ends && !row.has("then")) {
      throw row.mistake(
          "This row needs a name: 'then: NAME', or 'end: NAME' if it ends the entity.");
    }
    String name = fixed.shown(row.get(ends ? "end" : "then"));
    double chance = row.find("chance").map(c -> fixed.parse(c, TableSteps::share)).orElse(1.0);
    anyChance |= chance < 1;
    StateTable.Row<Entity> when =
        rows.when(row.items("when").stream().map(fixed::text).toArray(String[]::new))
            .chance(chance);
    if (ends && !row.has("steps")) {
      return when.end(name);
    }
    Node body = row.get("steps");
    if (!ends && !anyChance && !maySaveState(body)) {
      throw row.mistake(
          "This row would repeat for ever, since it saves none of the state (%s). Save it from the reply, or use 'end'."
              .formatted(Text.list(state)));
    }
    int index = bodies.size();
    bodies.add(steps.some(body).recording(List.of(name)));
    StateTable.Handler<Entity> handler =
        (user, entity) -> {
          entity.rows().get(index).run(user);
          return entity;
        };
    return ends ? when.end(name, handler) : when.then(name, handler);
  }

  private boolean maySaveState(Node body) {
    return body.hasAnywhere("java") || state.stream().anyMatch(Scope.savesIn(body)::contains);
  }

  private static double share(String text) {
    double number = Constants.number(text.replaceFirst("\\s*%$", ""));
    return text.endsWith("%") ? BigDecimal.valueOf(number).movePointLeft(2).doubleValue() : number;
  }
}
