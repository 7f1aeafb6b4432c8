package dev.proofload.plan;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Threads;
import dev.proofload.engine.PlanValidator;
import dev.proofload.plan.spi.CompiledStep;
import dev.proofload.plan.spi.PluginSettings;
import dev.proofload.plan.spi.StepCompiler;
import dev.proofload.plan.spi.StepValues;
import dev.proofload.plan.step.FlowSteps;
import dev.proofload.plan.value.PlanConstants;
import dev.proofload.plan.value.PlanSecrets;
import dev.proofload.plan.value.VariableScope;
import dev.proofload.plan.yaml.YamlNode;
import dev.proofload.probes.Probes;
import dev.proofload.rules.Rule;
import dev.proofload.soak.Soak;
import dev.proofload.source.SettingNames;
import dev.proofload.spi.KnownSteps;
import dev.proofload.spi.ProtocolContext;
import dev.proofload.text.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns one document into a plan. */
final class PlanReader {
  private final PlanFile file;
  private final PlanSyntax syntax;
  private final YamlNode root;
  private final PlanConstants constants;
  private final Map<String, Feed> feeds = new LinkedHashMap<>();
  private final Set<String> stepNames = new HashSet<>();
  private final Map<String, Integer> usersByFeed = new HashMap<>();

  PlanReader(PlanFile file, YamlNode document, Consumer<Path> guard) {
    this.file = file;
    PlanSyntax.Validated validated = PlanSyntax.validate(document);
    syntax = validated.syntax();
    root = validated.root();
    PlanSecrets secrets = new PlanSecrets(root, validated.secrets());
    constants =
        new PlanConstants(file.path(), root, file.settings(), file.environment(), secrets, guard);
  }

  Plan plan() {
    readFeeds();
    List<PluginSettings> pluginSettings =
        syntax.plugins().stream().map(plugin -> plugin.read(root, constants)).toList();
    StepCompiler compiler =
        new StepCompiler(
            new VariableScope(constants, feeds, syntax::placeholder),
            syntax.kinds(),
            pluginSettings);
    CompiledStep setup = withSecretMasking(compiler.list(root.items("setup")));
    Soak soak =
        new SoakReader(root, constants, file.path())
            .read(module -> scenario(module.name(), List.of(root, module.value()), compiler));
    Plan plan = soak.modules().isEmpty() ? scenarios(compiler).using(soak) : soak.plan();
    CompiledStep teardown = withSecretMasking(compiler.list(root.items("teardown")));
    if (root.has("setup")) {
      plan =
          plan.setup(
              user -> {
                setup.runOnce(user);
                return Values.of(user).asSettings();
              });
    }
    if (root.has("teardown")) {
      plan = plan.teardown(teardown::runOnce);
    }
    for (PluginSettings settings : pluginSettings) {
      plan = settings.applyTo(plan);
    }
    if (soak.modules().isEmpty() && !root.hasAnywhere("java")) {
      plan = plan.using(KnownSteps.of(stepNames));
    }
    plan = applyRules(applyInputs(plan));
    String title = root.find("name").map(constants::nonSecretText).orElse(fileName());
    return plan.using(settingNames(pluginSettings))
        .describedAs(title, constants.secrets().maskedSource());
  }

  /** The settings that the plan reads, by placeholders, in plugins and in its Java steps. */
  private SettingNames settingNames(List<PluginSettings> pluginSettings) {
    Set<String> names = new LinkedHashSet<>(constants.used());
    for (PluginSettings settings : pluginSettings) {
      names = settings.settingsUsed(names);
    }
    return new SettingNames(
        names,
        () ->
            StepValues.javaSteps(root).stream()
                .<Class<?>>map(step -> FlowSteps.userClass(step, constants).type())
                .toList());
  }

  private void readFeeds() {
    for (YamlNode.Entry entry : root.entries("feeds")) {
      VariableScope.checkName(entry.key());
      YamlNode source = entry.value().find("file").orElse(entry.value());
      Feed.Order order =
          entry
              .value()
              .find("order")
              .map(n -> constants.choice(n, Feed.Order.values()))
              .orElse(Feed.Order.CYCLE);
      Function<Feed.Order, Feed> own =
          in -> source.location().locateErrors(() -> Feed.of(constants.file(source), in));
      feeds.put(entry.name(), file.feeds().getOrDefault(entry.name(), own).apply(order));
    }
    file.feeds()
        .forEach((name, given) -> feeds.computeIfAbsent(name, n -> given.apply(Feed.Order.CYCLE)));
  }

  private Plan scenarios(StepCompiler compiler) {
    Stream.of(StepCompiler.bodyKeys()).forEach(key -> root.atMostOneOf("scenarios", key.name()));
    List<Plan.Part> parts = new ArrayList<>();
    for (YamlNode.Entry entry : root.entries("scenarios")) {
      parts.add(scenario(entry.name(), List.of(root, entry.value()), compiler));
    }
    if (parts.isEmpty()) {
      parts.add(scenario(fileName().replaceFirst("\\.\\w+$", ""), List.of(root), compiler));
    }
    Plan.Part first = parts.getFirst();
    return Plan.of(first.name(), first.scenario(), first.load()).parts(parts);
  }

  /** Compiles a scenario from the plan's keys, and then from its own. */
  private Plan.Part scenario(String name, List<YamlNode> owners, StepCompiler outer) {
    StepCompiler compiler = outer.withScope(outer.scope().scenario());
    CompiledStep start =
        compiler.list(owners.stream().flatMap(o -> o.items("start").stream()).toList());
    CompiledStep body = compiler.body(owners.getLast());
    CompiledStep stop =
        compiler.list(owners.reversed().stream().flatMap(o -> o.items("stop").stream()).toList());
    stepNames.add(name);
    stepNames.addAll(body.stepNames());
    Optional<YamlNode> written = owners.getLast().find("load").or(() -> root.find("load"));
    Load load = written.map(node -> LoadReader.read(node, constants)).orElse(Load.byDefault());
    compiler.scope().feedsUsed().forEach(feed -> checkFeedSize(feed, file.finalLoad().apply(load)));
    return new Plan.Part(
        name, withSecretMasking(body.onUserStop(stop::runOnce).onUserStart(start::runOnce)), load);
  }

  /** Tells the engine each user's secrets before anything can fail or be traced. */
  private CompiledStep withSecretMasking(CompiledStep step) {
    return step.onUserStart(
        user -> ProtocolContext.of(user).addSecrets(constants.secrets().forUser(Values.of(user))));
  }

  private void checkFeedSize(String name, Load load) {
    Feed feed = Objects.requireNonNull(feeds.get(name));
    int own = load instanceof Load.Arrivals open ? open.users() : load.cap();
    int users = usersByFeed.merge(name, own, Integer::sum);
    Optional<YamlNode> written = root.find("feeds").flatMap(all -> all.find(name));
    if (feed.order() == Feed.Order.PER_USER && feed.size() < users && written.isPresent()) {
      throw written
          .get()
          .error(
              "The feed '%s' has %s, too few for %s with a row each. Add rows, or use the order cycle."
                  .formatted(
                      name, Numbers.count(feed.size(), "row"), Numbers.count(users, "user")));
    }
  }

  private Plan applyInputs(Plan plan) {
    for (var setting : constants.settings().entrySet()) {
      plan = plan.set(setting.getKey(), setting.getValue());
    }
    for (var feed : feeds.entrySet()) {
      plan = plan.feed(feed.getKey(), feed.getValue());
    }
    for (YamlNode.Entry label : root.entries("labels")) {
      plan = plan.label(label.name(), constants.nonSecretText(label.value()));
    }
    plan = applyEach(plan, "probes", (it, node) -> it.probe(probe(node)));
    plan = applyEach(plan, "seed", (it, node) -> it.seed(constants.parse(node, PlanReader::seed)));
    plan = applyEach(plan, "grace", (it, node) -> it.grace(constants.duration(node)));
    plan =
        applyEach(plan, "start_timeout", (it, node) -> it.startTimeout(constants.duration(node)));
    return applyEach(
        plan, "threads", (it, node) -> it.threads(constants.choice(node, Threads.values())));
  }

  private Probe probe(YamlNode node) {
    Probe probe = constants.parse(node, Probes::of);
    probe.secrets().forEach((name, secret) -> constants.secrets().add(secret));
    return probe;
  }

  private static long seed(String text) {
    if (!text.matches("-?\\d{1,18}")) {
      throw new BadInput("A seed is a whole number of up to 18 digits.");
    }
    return Long.parseLong(text);
  }

  private Plan applyRules(Plan plan) {
    plan = applyEach(plan, "require", (it, node) -> it.require(rule(node, it)));
    return applyEach(plan, "abort_unless", (it, node) -> it.abortUnless(rule(node, it)));
  }

  private String rule(YamlNode node, Plan plan) {
    String text = constants.nonSecretText(node);
    Rule rule = Rule.parse(text);
    return node.location()
        .find(rule.stage())
        .locateErrors(
            () -> {
              PlanValidator.checkStage(rule, plan);
              return text;
            });
  }

  /** Changes the plan for each value under a key. */
  private Plan applyEach(Plan plan, String key, BiFunction<Plan, YamlNode, Plan> change) {
    for (YamlNode node : root.items(key)) {
      Plan before = plan;
      plan = node.location().locateErrors(() -> change.apply(before, node));
    }
    return plan;
  }

  private String fileName() {
    return String.valueOf(file.path().getFileName());
  }
}
