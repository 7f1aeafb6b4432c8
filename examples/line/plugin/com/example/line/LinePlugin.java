package com.example.line;

import dev.proofload.BadInput;
import dev.proofload.Load;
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
import dev.proofload.spi.BlockingApi;
import dev.proofload.spi.TargetProvider;
import java.util.List;
import java.util.Optional;

/** Adds the {@code line} step to YAML plans, and {@code line://} targets to the command. */
public final class LinePlugin implements PlanPlugin, TargetProvider, BlockingApi {
  /** A plan's {@code line_server}, if it has one. */
  private record Settings(Optional<String> server) implements PluginSettings {
    @Override
    public Plan applyTo(Plan plan) {
      return server.isPresent() ? plan.threads(Threads.VIRTUAL) : plan;
    }
  }

  @Override
  public List<PlanKey> keys() {
    return List.of(PlanKey.optional("line_server", Shape.TEXT, "HOST:PORT, for `line` steps."));
  }

  @Override
  public PluginSettings read(YamlNode plan, PlanConstants constants) {
    // A BadInput thrown inside parse gets the file and the line of the value.
    return new Settings(
        plan.find("line_server").map(node -> constants.parse(node, LinePlugin::checked)));
  }

  @Override
  public List<StepKind> steps() {
    Shape.Fields keys =
        Shape.fields("line step", PlanKey.required("line", Shape.TEXT, "The line to send."))
            .and(ReplyChecks.KEYS);
    return List.of(StepKind.of(keys, LinePlugin::compile));
  }

  /** Runs once, when the plan is read. Only the last lambda runs in each iteration. */
  private static CompiledStep compile(YamlNode step, StepCompiler compiler) {
    String server =
        compiler
            .settings(Settings.class)
            .server()
            .orElseThrow(() -> new BadInput("Add line_server: HOST:PORT to the plan."));
    ValueSource line = compiler.scope().value(step.get("line"));
    return ReplyChecks.step(
        step,
        compiler,
        firstWord(step.get("line").text()),
        (values, name, check) -> {
          String request = CompiledStep.buildOrFail(values, name, () -> line.text(values));
          Line.of(values.user(), server).send(name, request, check);
        });
  }

  @Override
  public String scheme() {
    return "line";
  }

  /** Sends the text after {@code line://HOST:PORT/} in each iteration. */
  @Override
  public Plan plan(List<String> targets, Load load) {
    String[] parts = targets.getFirst().substring("line://".length()).split("/", 2);
    if (parts.length < 2 || parts[1].isBlank()) {
      throw new BadInput("Give the line to send, as in line://localhost:7000/PING.");
    }
    String server = checked(parts[0]);
    String request = parts[1];
    String step = firstWord(request);
    return Plan.of("line", () -> user -> Line.of(user, server).send(step, request), load)
        .threads(Threads.VIRTUAL)
        .describedAs("line://" + server + "/" + step, "");
  }

  /** {@link Line} uses blocking sockets, so Java scenarios that use it get virtual threads. */
  @Override
  public String packageName() {
    return Line.class.getPackageName();
  }

  private static String checked(String server) {
    Line.address(server);
    return server;
  }

  /** Names a step after its command. The rest of the line may hold ids or secrets. */
  private static String firstWord(String line) {
    return line.strip().split(" ", 2)[0];
  }
}
