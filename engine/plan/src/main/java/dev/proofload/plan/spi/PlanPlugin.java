package dev.proofload.plan.spi;

import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import java.util.List;
import java.util.Optional;

/**
 * What a protocol adds to YAML plans. List the class in {@code
 * META-INF/services/dev.proofload.plan.spi.PlanPlugin}. This is a whole plugin:
 *
 * <pre>{@code
 * public final class EchoPlugin implements PlanPlugin {
 *   public List<StepKind> steps() {
 *     Shape.Fields keys =
 *         Shape.fields("echo step", PlanKey.required("echo", Shape.TEXT, "The line to send."))
 *             .and(ReplyChecks.KEYS);
 *     return List.of(StepKind.of(keys, EchoPlugin::compile));
 *   }
 *
 *   private static CompiledStep compile(YamlNode step, StepCompiler compiler) {
 *     ValueSource line = compiler.scope().value(step.get("echo"));
 *     return ReplyChecks.step(step, compiler, "echo", (values, name, check) ->
 *         values.user().step(name, () -> check.accept(send(line.text(values)))));
 *   }
 * }
 * }</pre>
 */
public interface PlanPlugin {
  /** Its kinds of step. */
  List<StepKind> steps();

  /** Its keys at the top level of a plan, such as a server's address. */
  default List<PlanKey> keys() {
    return List.of();
  }

  /**
   * Reads those keys, before any step is compiled. Steps get the result from {@link
   * StepCompiler#settings}. This is also called for plans that have none of the plugin's keys.
   */
  default PluginSettings read(YamlNode plan, PlanConstants constants) {
    return new PluginSettings() {};
  }

  /** The value of a placeholder, such as {@code ${cookie.id}}, if it is one of this plugin's. */
  default Optional<ValueSource> placeholder(String name) {
    return Optional.empty();
  }
}
