package dev.proofload.plan.step;

import static dev.proofload.plan.model.Key.required;
import static dev.proofload.plan.model.Shape.fields;

import dev.proofload.Mix;
import dev.proofload.Scenario;
import dev.proofload.Think;
import dev.proofload.plan.Values;
import dev.proofload.plan.model.Shape;
import dev.proofload.plan.value.Constants;
import dev.proofload.plan.value.JsonTemplate;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.value.Value;
import dev.proofload.plan.yaml.Node;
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
          new Shape.Later(
              () ->
                  fields(
                          "branch",
                          required("weight", Shape.NUMBER, "Its share, relative to the others."))
                      .and(Steps.bodyKeys())));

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
              required("steps", Steps.LIST, "Its steps.")),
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

  private record Branch(String name, double weight, Step step) {}

  private FlowSteps() {}

  private static Step think(Node node, Steps steps) {
    Think time = steps.fixed().parse(node.get("think"), Think::parse);
    Scenario think = user -> user.think(time.draw(user.random()));
    return () -> think;
  }

  private static Step set(Node node, Steps steps) {
    List<Step> all = new ArrayList<>();
    for (Node.Entry entry : node.entries("set")) {
      Value value = JsonTemplate.typed(entry.value(), steps.scope());
      String name = steps.scope().declare(entry.key());
      all.add(Step.of((Values values) -> values.set(name, value.of(values))));
    }
    return Step.inTurn(all);
  }

  private static Step group(Node node, Steps steps) {
    String name = steps.fixed().shown(node.get("group"));
    return steps.some(node.get("steps")).grouped(name);
  }

  private static Step mix(Node node, Steps steps) {
    List<Node.Entry> written = node.entries("mix");
    Map<String, Long> savers =
        written.stream()
            .flatMap(branch -> Scope.savesIn(branch.value()).stream())
            .collect(Collectors.groupingBy(name -> name, Collectors.counting()));
    List<Branch> branches = new ArrayList<>();
    for (Node.Entry branch : written) {
      // An earlier iteration may have taken any other branch.
      Set<String> own = Scope.savesIn(branch.value());
      Scope scope =
          steps
              .scope()
              .branch(name -> savers.getOrDefault(name, 0L) > (own.contains(name) ? 1 : 0));
      double weight =
          steps
              .fixed()
              .parse(branch.value().get("weight"), w -> Constants.number(w.replaceFirst("%$", "")));
      branches.add(new Branch(branch.name(), weight, steps.in(scope).body(branch.value())));
    }
    if (branches.stream().noneMatch(branch -> branch.weight() > 0)) {
      throw node.get("mix").mistake("A mix needs a branch with a weight above 0.");
    }
    steps.scope().declareSavesIn(node.get("mix"));
    List<String> names =
        branches.stream()
            .filter(branch -> branch.weight() > 0)
            .flatMap(branch -> branch.step().recording(List.of(branch.name())).names().stream())
            .toList();
    Step mixed =
        () -> {
          Branch first = branches.getFirst();
          Mix mix = Mix.of(first.name(), first.weight(), first.step().get());
          for (Branch branch : branches.subList(1, branches.size())) {
            mix = mix.and(branch.name(), branch.weight(), branch.step().get());
          }
          return mix;
        };
    return mixed.recording(names);
  }

  private static Step java(Node node, Steps steps) {
    Node target = node.get("java");
    String name = steps.fixed().text(target);
    Supplier<Scenario> scenario =
        target
            .place()
            .blame(
                () ->
                    (name.endsWith(".java")
                            ? UserClass.compile(steps.fixed().file(target))
                            : UserClass.named(name))
                        .scenario());
    return scenario::get;
  }
}
