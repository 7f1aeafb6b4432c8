package dev.proofload.plan.step;

import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Mix;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.ValueSource;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.source.UserClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The steps that send nothing themselves. */
final class FlowSteps {
  static final Shape BRANCHES =
      Shape.named(
          new Shape.Lazy(
              () ->
                  fields(
                          "branch",
                          required("weight", Shape.NUMBER, "Its share, relative to the others."))
                      .and(StepCompiler.bodyKeys())));

  static final StepKind THINK =
      StepKind.of(
          fields(
              "think step",
              required("think", Shape.TIME, "A wait outside latency: `2s` or `1s..3s`.")),
          FlowSteps::think);

  static final StepKind SET =
      StepKind.of(
          fields(
              "set step",
              required(
                  "set",
                  Shape.data(Shape.DATA),
                  "Saves values by name, such as a `${uuid}` to use twice.")),
          FlowSteps::set);

  static final StepKind GROUP =
      StepKind.of(
          fields(
              "group step",
              required(
                  "group", Shape.TEXT, "The name under which the steps are also timed together."),
              required("steps", StepCompiler.LIST, "Its steps.")),
          FlowSteps::group);

  static final StepKind MIX =
      StepKind.of(
          fields(
              "mix step", required("mix", BRANCHES, "Branches by name. One is taken, by weight.")),
          FlowSteps::mix);

  static final StepKind JAVA =
      StepKind.of(
          fields(
              "java step",
              required(
                  "java", Shape.FILE, "A `Scenario`: a Java file, or a class on `--classpath`.")),
          FlowSteps::java);

  private record Branch(String name, double weight, CompiledStep step) {}

  private FlowSteps() {}

  private static CompiledStep think(YamlNode node, StepCompiler compiler) {
    Think time = compiler.constants().parse(node.get("think"), Think::parse);
    Scenario think = user -> user.think(time.draw(user.random()));
    return () -> think;
  }

  private static CompiledStep set(YamlNode node, StepCompiler compiler) {
    List<CompiledStep> all = new ArrayList<>();
    for (YamlNode.Entry entry : node.entries("set")) {
      ValueSource value = JsonTemplate.typed(entry.value(), compiler.scope());
      String name = compiler.scope().declare(entry.key());
      all.add(CompiledStep.of((Values values) -> values.set(name, value.evaluate(values))));
    }
    return CompiledStep.sequence(all);
  }

  private static CompiledStep group(YamlNode node, StepCompiler compiler) {
    String name = compiler.constants().nonSecretText(node.get("group"));
    return compiler.nonEmptyList(node.get("steps")).grouped(name);
  }

  private static CompiledStep mix(YamlNode node, StepCompiler compiler) {
    List<YamlNode.Entry> written = node.entries("mix");
    Map<String, Long> saveCounts =
        written.stream()
            .flatMap(branch -> VariableScope.savesIn(branch.value()).stream())
            .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    List<Branch> branches = new ArrayList<>();
    for (YamlNode.Entry branch : written) {
      // An earlier iteration may have taken any other branch.
      Set<String> own = VariableScope.savesIn(branch.value());
      VariableScope scope =
          compiler
              .scope()
              .branch(name -> saveCounts.getOrDefault(name, 0L) > (own.contains(name) ? 1 : 0));
      double weight =
          compiler
              .constants()
              .parse(
                  branch.value().get("weight"),
                  w -> PlanConstants.number(w.replaceFirst("%$", "")));
      branches.add(
          new Branch(branch.name(), weight, compiler.withScope(scope).body(branch.value())));
    }
    if (branches.stream().noneMatch(branch -> branch.weight() > 0)) {
      throw node.get("mix").error("A mix needs a branch with a weight above 0.");
    }
    compiler.scope().declareSavesIn(node.get("mix"));
    List<String> names =
        branches.stream()
            .filter(branch -> branch.weight() > 0)
            .flatMap(
                branch -> branch.step().withStepNames(List.of(branch.name())).stepNames().stream())
            .toList();
    CompiledStep mixed =
        () -> {
          Branch first = branches.getFirst();
          Mix mix = Mix.of(first.name(), first.weight(), first.step().get());
          for (Branch branch : branches.subList(1, branches.size())) {
            mix = mix.and(branch.name(), branch.weight(), branch.step().get());
          }
          return mix;
        };
    return mixed.withStepNames(names);
  }

  private static CompiledStep java(YamlNode node, StepCompiler compiler) {
    YamlNode target = node.get("java");
    String name = compiler.constants().text(target);
    Supplier<Scenario> scenario =
        target
            .location()
            .locateErrors(
                () ->
                    (name.endsWith(".java")
                            ? UserClass.compile(compiler.constants().file(target))
                            : UserClass.named(name))
                        .scenario());
    return scenario::get;
  }
}
