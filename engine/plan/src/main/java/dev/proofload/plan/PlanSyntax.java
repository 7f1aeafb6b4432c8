package dev.proofload.plan;

import dev.proofload.BadInput;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.model.ShapeValidator;
import dev.proofload.plan.spi.PlanPlugin;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.step.FlowSteps;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.spi.Plugins;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a plan may contain: the built-in keys and steps, and those of some plugins. */
record PlanSyntax(List<PlanPlugin> plugins, List<StepKind> kinds, Shape.Fields topLevel) {
  /**
   * A document that fits a syntax.
   *
   * @param root the document, with each key in its usual spelling
   * @param secrets the values that stand where a secret does
   */
  record Validated(PlanSyntax syntax, YamlNode root, List<YamlNode.Scalar> secrets) {}

  /** Loads the plugins that a document needs, and checks the document's keys. */
  static Validated validate(YamlNode document) {
    Set<String> keys = new HashSet<>();
    document.walk(
        node -> node.entries().forEach(entry -> keys.add(entry.name().toLowerCase(Locale.ROOT))));
    Plugins.loadForKeys(keys);
    try {
      return withLoadedPlugins().check(document);
    } catch (BadInput e) {
      // A misspelt key loads no plugin, but the message must be able to suggest any plugin's key.
      return withAllPlugins().check(document);
    }
  }

  static PlanSyntax withAllPlugins() {
    Plugins.loadAllWithKeys();
    return withLoadedPlugins();
  }

  private static PlanSyntax withLoadedPlugins() {
    return of(Plugins.services(PlanPlugin.class));
  }

  /** Sorts the plugins, so that the schema does not depend on the order of the class path. */
  static PlanSyntax of(List<PlanPlugin> found) {
    List<PlanPlugin> plugins =
        found.stream().sorted(Comparator.comparing(plugin -> plugin.getClass().getName())).toList();
    List<StepKind> kinds =
        Stream.concat(
                plugins.stream().flatMap(plugin -> plugin.steps().stream()),
                FlowSteps.KINDS.stream())
            .toList();
    Shape.Fields topLevel =
        PlanKeys.topLevel(plugins.stream().flatMap(plugin -> plugin.keys().stream()).toList());
    requireDistinct("step", kinds.stream().flatMap(kind -> kind.markerKeys().stream()).toList());
    requireDistinct("top-level key", topLevel.names());
    return new PlanSyntax(plugins, kinds, topLevel);
  }

  private static void requireDistinct(String what, List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new BadInput(
            "A plugin defines the %s '%s', which already exists. Rename it, or take the plugin off the class path."
                .formatted(what, name));
      }
    }
  }

  private Validated check(YamlNode document) {
    ShapeValidator validator = new ShapeValidator(step());
    return new Validated(this, validator.validate(document, topLevel), validator.secrets());
  }

  /** The shape of a step of any kind. */
  Shape step() {
    List<Shape.Variant> variants =
        kinds.stream().map(kind -> new Shape.Variant(kind.markerKeys(), kind.fields())).toList();
    return new Shape.OneOf("step", () -> variants);
  }

  Optional<ValueSource> placeholder(String name) {
    return plugins.stream().flatMap(plugin -> plugin.placeholder(name).stream()).findFirst();
  }
}
