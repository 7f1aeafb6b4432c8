package dev.proofload.plan;

import dev.proofload.Plan;
import dev.proofload.Threads;
import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.PlanPlugin;
import dev.proofload.plan.spi.PluginSettings;
import dev.proofload.plan.spi.ReplyChecks;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.spi.StepKind;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.yaml.YamlNode;
import java.util.List;
import java.util.Optional;

/** A protocol whose reply is its request, after a prefix. Its step and its key share a name. */
public final class EchoPlugin implements PlanPlugin {
  private record Prefix(String text) implements PluginSettings {
    @Override
    public Plan applyTo(Plan plan) {
      return text.isEmpty() ? plan : plan.threads(Threads.PLATFORM);
    }
  }

  @Override
  public List<StepKind> steps() {
    Shape.Fields keys =
        Shape.fields("echo step", PlanKey.required("echo", Shape.TEXT, "The line to send."))
            .and(ReplyChecks.KEYS);
    return List.of(StepKind.of(keys, EchoPlugin::compile));
  }

  @Override
  public List<PlanKey> keys() {
    return List.of(PlanKey.optional("echo", Shape.TEXT, "The start of each reply."));
  }

  @Override
  public PluginSettings read(YamlNode plan, PlanConstants constants) {
    return new Prefix(plan.find("echo").map(constants::text).orElse(""));
  }

  @Override
  public Optional<ValueSource> placeholder(String name) {
    return name.equals("echo.answer") ? Optional.of(values -> 42) : Optional.empty();
  }

  private static CompiledStep compile(YamlNode step, StepCompiler compiler) {
    String prefix = compiler.settings(Prefix.class).text();
    ValueSource line = compiler.scope().value(step.get("echo"));
    return ReplyChecks.step(
        step,
        compiler,
        "echo",
        (values, name, check) ->
            values.user().step(name, () -> check.accept(prefix + line.text(values))));
  }
}
