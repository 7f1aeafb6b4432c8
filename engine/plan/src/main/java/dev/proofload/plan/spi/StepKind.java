package dev.proofload.plan.spi;

import dev.proofload.plan.model.Shape;
import dev.proofload.plan.yaml.YamlNode;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A kind of step: the keys that it has, and how it is compiled.
 *
 * @param markerKeys a step is of this kind when it has one of these keys
 */
public record StepKind(
    List<String> markerKeys,
    Shape.Fields fields,
    BiFunction<YamlNode, StepCompiler, CompiledStep> compiler) {
  /** A kind whose first key is its marker. */
  public static StepKind of(
      Shape.Fields fields, BiFunction<YamlNode, StepCompiler, CompiledStep> compiler) {
    return new StepKind(fields.names().subList(0, 1), fields, compiler);
  }
}
