package dev.proofload.plan.step;

import dev.proofload.jdbc.Database;
import dev.proofload.plan.model.Key;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.Constants;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compiles steps, at one point of a plan. */
public record Steps(Scope scope, HttpSettings http, Optional<Database> database) {
  public static final Shape LIST =
      Shape.listOf(
          new Shape.OneOf(
              "step",
              () -> kinds().stream().map(k -> new Shape.Kind(k.marks(), k.fields())).toList()));

  /** Every kind of step. A new kind is added here, and nowhere else. */
  private static List<StepKind> kinds() {
    return List.of(
        HttpSteps.REQUEST,
        HttpSteps.PARALLEL,
        StreamSteps.WEBSOCKET,
        StreamSteps.EVENTS,
        SqlSteps.SQL,
        SqlSteps.TRANSACTION,
        FlowSteps.THINK,
        FlowSteps.SET,
        FlowSteps.GROUP,
        FlowSteps.MIX,
        TableSteps.TABLE,
        FlowSteps.JAVA);
  }

  /** The keys of which one says what a scenario or a branch does. */
  public static Key[] bodyKeys() {
    return new Key[] {
      Key.optional("steps", LIST, "What each iteration does, in order."),
      Key.optional(
          "mix", FlowSteps.BRANCHES, "Branches by name. Each iteration takes one, by weight."),
      Key.optional("java", Shape.FILE, "A `Scenario`: a Java file, or a class on `--classpath`.")
    };
  }

  public Constants fixed() {
    return scope.constants();
  }

  public Steps in(Scope other) {
    return new Steps(other, http, database);
  }

  /** What a scenario or a branch does. */
  public Step body(Node owner) {
    List<String> keys = List.of(bodyKeys()).stream().map(Key::name).toList();
    owner.atMostOneOf(keys.toArray(String[]::new));
    if (keys.stream().noneMatch(owner::has)) {
      throw owner.mistake("This does nothing. Give it one of: " + String.join(", ", keys) + ".");
    }
    return owner.has("steps") ? some(owner.get("steps")) : step(owner);
  }

  /** A list that may not be empty. */
  public Step some(Node list) {
    if (list.items().isEmpty()) {
      throw list.mistake("This needs at least one step.");
    }
    return list(list.items());
  }

  public Step list(List<Node> steps) {
    List<Step> compiled = new ArrayList<>();
    steps.forEach(step -> compiled.add(step(step))); // In order, since each may save a name.
    return Step.inTurn(compiled);
  }

  private Step step(Node node) {
    StepKind kind =
        kinds().stream()
            .filter(k -> k.marks().stream().anyMatch(node::has))
            .findFirst()
            .orElseThrow();
    return node.place().blame(() -> kind.compiler().apply(node, this));
  }

  /** A step's own name, or else the one given. */
  String name(Node step, String otherwise) {
    return step.find("name").map(fixed()::shown).orElse(otherwise);
  }
}
