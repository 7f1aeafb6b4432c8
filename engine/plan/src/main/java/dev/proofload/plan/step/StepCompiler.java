package dev.proofload.plan.step;

import dev.proofload.jdbc.Database;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compiles steps, at one point of a plan. */
public record StepCompiler(VariableScope scope, HttpSettings http, Optional<Database> database) {
  public static final Shape LIST =
      Shape.listOf(
          new Shape.OneOf(
              "step",
              () ->
                  kinds().stream()
                      .map(k -> new Shape.Variant(k.markerKeys(), k.fields()))
                      .toList()));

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
        StateTableSteps.TABLE,
        FlowSteps.JAVA);
  }

  /** The keys of which one says what a scenario or a branch does. */
  public static PlanKey[] bodyKeys() {
    return new PlanKey[] {
      PlanKey.optional("steps", LIST, "What each iteration does, in order."),
      PlanKey.optional(
          "mix", FlowSteps.BRANCHES, "Branches by name. Each iteration takes one, by weight."),
      PlanKey.optional(
          "java", Shape.FILE, "A `Scenario`: a Java file, or a class on `--classpath`.")
    };
  }

  public PlanConstants constants() {
    return scope.constants();
  }

  public StepCompiler withScope(VariableScope other) {
    return new StepCompiler(other, http, database);
  }

  /** What a scenario or a branch does. */
  public CompiledStep body(YamlNode owner) {
    List<String> keys = List.of(bodyKeys()).stream().map(PlanKey::name).toList();
    owner.atMostOneOf(keys.toArray(String[]::new));
    if (keys.stream().noneMatch(owner::has)) {
      throw owner.error("This does nothing. Give it one of: " + String.join(", ", keys) + ".");
    }
    return owner.has("steps") ? nonEmptyList(owner.get("steps")) : step(owner);
  }

  /** A list that may not be empty. */
  public CompiledStep nonEmptyList(YamlNode list) {
    if (list.items().isEmpty()) {
      throw list.error("This needs at least one step.");
    }
    return list(list.items());
  }

  public CompiledStep list(List<YamlNode> steps) {
    List<CompiledStep> compiled = new ArrayList<>();
    steps.forEach(step -> compiled.add(step(step))); // In order, since each may save a name.
    return CompiledStep.sequence(compiled);
  }

  private CompiledStep step(YamlNode node) {
    StepKind kind =
        kinds().stream()
            .filter(k -> k.markerKeys().stream().anyMatch(node::has))
            .findFirst()
            .orElseThrow();
    return node.location().locateErrors(() -> kind.compiler().apply(node, this));
  }

  /** A step's own name, or else the one given. */
  String name(YamlNode step, String otherwise) {
    return step.find("name").map(constants()::nonSecretText).orElse(otherwise);
  }
}
