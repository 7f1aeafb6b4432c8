package dev.proofload.plan.spi;

import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Compiles steps, at one point of a plan. */
public final class StepCompiler {
  /** The shape of a key that holds steps. */
  public static final Shape LIST = Shape.listOf(new Shape.AnyStep());

  /** The shape of a mix. */
  public static final Shape BRANCHES =
      Shape.named(
          new Shape.Lazy(
              () ->
                  Shape.fields(
                          "branch",
                          PlanKey.required(
                              "weight", Shape.NUMBER, "Its share, relative to the others."))
                      .and(bodyKeys())));

  private final VariableScope scope;
  private final List<StepKind> kinds;
  private final List<PluginSettings> settings;

  public StepCompiler(VariableScope scope, List<StepKind> kinds, List<PluginSettings> settings) {
    this.scope = scope;
    this.kinds = kinds;
    this.settings = settings;
  }

  /** The keys that give a scenario or a branch its work. Each has exactly one of them. */
  public static PlanKey[] bodyKeys() {
    return new PlanKey[] {
      PlanKey.optional("steps", LIST, "What each iteration does, in order."),
      PlanKey.optional("mix", BRANCHES, "Branches by name. Each iteration takes one, by weight."),
      PlanKey.optional(
          "java", Shape.FILE, "A `Scenario`: a Java file, or a class on `--classpath`.")
    };
  }

  /** Compiles text with placeholders, which each user fills in. */
  public VariableScope scope() {
    return scope;
  }

  /** What {@link PlanPlugin#read} returned for this plan. */
  public <T extends PluginSettings> T settings(Class<T> type) {
    return settings.stream().filter(type::isInstance).map(type::cast).findFirst().orElseThrow();
  }

  /** Reads values that are the same for all users, such as a timeout. */
  public PlanConstants constants() {
    return scope.constants();
  }

  public StepCompiler withScope(VariableScope other) {
    return new StepCompiler(other, kinds, settings);
  }

  /** What a scenario or a branch does. */
  public CompiledStep body(YamlNode owner) {
    List<String> keys = List.of(bodyKeys()).stream().map(PlanKey::name).toList();
    owner.atMostOneOf(keys.toArray(String[]::new));
    if (keys.stream().noneMatch(owner::has)) {
      throw owner.error("This does nothing. Give it one of: " + String.join(", ", keys) + ".");
    }
    // The owner may be the plan, where a plugin's top-level key can have the name of its step.
    return owner.has("steps")
        ? nonEmptyList(owner.get("steps"))
        : step(owner, key -> keys.contains(key) && owner.has(key));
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
    steps.forEach(
        step -> compiled.add(step(step, step::has))); // In order, since each may save a name.
    return CompiledStep.sequence(compiled);
  }

  private CompiledStep step(YamlNode node, Predicate<String> isMarker) {
    StepKind kind =
        kinds.stream()
            .filter(k -> k.markerKeys().stream().anyMatch(isMarker))
            .findFirst()
            .orElseThrow();
    return node.location().locateErrors(() -> kind.compiler().apply(node, this));
  }

  /** A step's own name, or else the one given. */
  public String name(YamlNode step, String otherwise) {
    return step.find("name").map(constants()::nonSecretText).orElse(otherwise);
  }
}
