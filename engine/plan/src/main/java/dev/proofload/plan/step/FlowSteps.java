package dev.proofload.plan.step;

import static dev.proofload.plan.model.PlanKey.required;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Mix;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.spi.StepKind;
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
public final class FlowSteps {
  private static final StepKind THINK =
      StepKind.of(
          fields(
              "think step",
              required("think", Shape.TIME, "A wait outside latency: `2s` or `1s..3s`.")),
          FlowSteps::think);

  private static final StepKind SET =
      StepKind.of(
          fields(
              "set step",
              required(
                  "set",
                  Shape.data(Shape.DATA),
                  "Saves values by name, such as a `${uuid}` to use twice.")),
          FlowSteps::set);

  private static final StepKind GROUP =
      StepKind.of(
          fields(
              "group step",
              required(
                  "group", Shape.TEXT, "The name under which the steps are also timed together."),
              required("steps", StepCompiler.LIST, "Its steps.")),
          FlowSteps::group);

  private static final StepKind MIX =
      StepKind.of(
          fields(
              "mix step",
              required("mix", StepCompiler.BRANCHES, "Branches by name. One is taken, by weight.")),
          FlowSteps::mix);

  private static final StepKind JAVA =
      StepKind.of(
          fields(
              "java step",
              required(
                  "java", Shape.FILE, "A `Scenario`: a Java file, or a class on `--classpath`.")),
          FlowSteps::java);

  /** The kinds of step that every plan has, with or without plugins. */
  public static final List<StepKind> KINDS =
      List.of(THINK, SET, GROUP, MIX, StateTableSteps.TABLE, JAVA);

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
    Supplier<Scenario> scenario =
        target.location().locateErrors(() -> userClass(target, compiler.constants()).scenario());
    return scenario::get;
  }

  /** The class that a {@code java} step names, compiled if it is a source file. */
  public static UserClass userClass(YamlNode target, PlanConstants constants) {
    String name = constants.text(target);
    return name.endsWith(".java")
        ? UserClass.compile(constants.file(target))
        : UserClass.named(name);
  }
}
