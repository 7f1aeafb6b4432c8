package dev.proofload.plan;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Probe;
import dev.proofload.Rule;
import dev.proofload.Threads;
import dev.proofload.engine.Preflight;
import dev.proofload.jdbc.Database;
import dev.proofload.plan.model.Checker;
import dev.proofload.plan.step.HttpSettings;
import dev.proofload.plan.step.SqlSteps;
import dev.proofload.plan.step.Step;
import dev.proofload.plan.step.Steps;
import dev.proofload.plan.value.Constants;
import dev.proofload.plan.value.Hidden;
import dev.proofload.plan.value.Scope;
import dev.proofload.plan.yaml.Node;
import dev.proofload.probes.Probes;
import dev.proofload.soak.Soak;
import dev.proofload.spi.Instruments;
import dev.proofload.spi.KnownSteps;
import dev.proofload.text.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
  private final Node root;
  private final Constants fixed;
  private final Map<String, Feed> feeds = new LinkedHashMap<>();
  private final Set<String> stepNames = new HashSet<>();
  private final Map<String, Integer> usersByFeed = new HashMap<>();

  PlanReader(PlanFile file, Node document, Consumer<Path> guard) {
    this.file = file;
    Checker checker = new Checker();
    root = checker.check(document, PlanKeys.PLAN);
    Hidden hidden = new Hidden(root, checker.secrets());
    fixed = new Constants(file.path(), root, file.settings(), file.environment(), hidden, guard);
  }

  Plan plan() {
    readFeeds();
    Optional<Database> database = root.find("jdbc").map(node -> SqlSteps.database(node, fixed));
    HttpSettings http = new HttpSettings(root, fixed);
    Steps steps = new Steps(new Scope(fixed, feeds), http, database);
    Step setup = guarded(steps.list(root.items("setup")));
    Soak soak =
        new Soaks(root, fixed, file.path())
            .read(module -> scenario(module.name(), List.of(root, module.value()), steps));
    Plan plan = soak.modules().isEmpty() ? scenarios(steps).using(soak) : soak.plan();
    Step teardown = guarded(steps.list(root.items("teardown")));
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
    if (database.isPresent()) {
      plan = plan.using(database.get()).threads(Threads.VIRTUAL);
    }
    if (soak.modules().isEmpty() && !root.hasAnywhere("java")) {
      plan = plan.using(KnownSteps.of(stepNames));
    }
    plan = judged(given(http.applyTo(plan)));
    String title = root.find("name").map(fixed::shown).orElse(fileName());
    SettingUse use = new SettingUse(root, fixed);
    use.checkHosts(file.settings());
    return plan.using(use.names()).describedAs(title, fixed.hidden().source());
  }

  private void readFeeds() {
    for (Node.Entry entry : root.entries("feeds")) {
      Scope.checkName(entry.key());
      Node source = entry.value().find("file").orElse(entry.value());
      Feed.Order order =
          entry
              .value()
              .find("order")
              .map(n -> fixed.choice(n, Feed.Order.values()))
              .orElse(Feed.Order.CYCLE);
      Function<Feed.Order, Feed> own =
          in -> source.place().blame(() -> Feed.of(fixed.file(source), in));
      feeds.put(entry.name(), file.feeds().getOrDefault(entry.name(), own).apply(order));
    }
    file.feeds()
        .forEach((name, given) -> feeds.computeIfAbsent(name, n -> given.apply(Feed.Order.CYCLE)));
  }

  private Plan scenarios(Steps steps) {
    Stream.of(Steps.bodyKeys()).forEach(key -> root.atMostOneOf("scenarios", key.name()));
    List<Plan.Part> parts = new ArrayList<>();
    for (Node.Entry entry : root.entries("scenarios")) {
      parts.add(scenario(entry.name(), List.of(root, entry.value()), steps));
    }
    if (parts.isEmpty()) {
      parts.add(scenario(fileName().replaceFirst("\\.\\w+$", ""), List.of(root), steps));
    }
    Plan.Part first = parts.getFirst();
    return Plan.of(first.name(), first.scenario(), first.load()).parts(parts);
  }

  /** Compiles a scenario from the plan's keys, and then from its own. */
  private Plan.Part scenario(String name, List<Node> owners, Steps outer) {
    Steps steps = outer.in(outer.scope().scenario());
    Step start = steps.list(owners.stream().flatMap(o -> o.items("start").stream()).toList());
    Step body = steps.body(owners.getLast());
    Step stop =
        steps.list(owners.reversed().stream().flatMap(o -> o.items("stop").stream()).toList());
    stepNames.add(name);
    stepNames.addAll(body.names());
    Optional<Node> written = owners.getLast().find("load").or(() -> root.find("load"));
    Load load = written.map(node -> Loads.read(node, fixed)).orElse(Load.byDefault());
    steps.scope().feedsUsed().forEach(feed -> checkRows(feed, file.finalLoad().apply(load)));
    return new Plan.Part(
        name, guarded(body.stoppingWith(stop::runOnce).startingWith(start::runOnce)), load);
  }

  /** Tells the engine each user's secrets before anything can fail or be traced. */
  private Step guarded(Step step) {
    return step.startingWith(
        user -> Instruments.of(user).conceal(fixed.hidden().of(Values.of(user))));
  }

  private void checkRows(String name, Load load) {
    Feed feed = Objects.requireNonNull(feeds.get(name));
    int own = load instanceof Load.Arrivals open ? open.users() : load.cap();
    int users = usersByFeed.merge(name, own, Integer::sum);
    Optional<Node> written = root.find("feeds").flatMap(all -> all.find(name));
    if (feed.order() == Feed.Order.PER_USER && feed.size() < users && written.isPresent()) {
      throw written
          .get()
          .mistake(
              "The feed '%s' has %s, too few for %s with a row each. Add rows, or use the order cycle."
                  .formatted(
                      name, Numbers.count(feed.size(), "row"), Numbers.count(users, "user")));
    }
  }

  private Plan given(Plan plan) {
    for (var setting : fixed.settings().entrySet()) {
      plan = plan.set(setting.getKey(), setting.getValue());
    }
    for (var feed : feeds.entrySet()) {
      plan = plan.feed(feed.getKey(), feed.getValue());
    }
    for (Node.Entry label : root.entries("labels")) {
      plan = plan.label(label.name(), fixed.shown(label.value()));
    }
    plan = each(plan, "probes", (it, node) -> it.probe(probe(node)));
    plan = each(plan, "seed", (it, node) -> it.seed(fixed.parse(node, PlanReader::seed)));
    plan = each(plan, "grace", (it, node) -> it.grace(fixed.time(node)));
    return each(plan, "threads", (it, node) -> it.threads(fixed.choice(node, Threads.values())));
  }

  private Probe probe(Node node) {
    Probe probe = fixed.parse(node, Probes::of);
    probe.secrets().forEach((name, secret) -> fixed.hidden().add(secret));
    return probe;
  }

  private static long seed(String text) {
    if (!text.matches("-?\\d{1,18}")) {
      throw new BadInput("A seed is a whole number of up to 18 digits.");
    }
    return Long.parseLong(text);
  }

  private Plan judged(Plan plan) {
    plan = each(plan, "require", (it, node) -> it.require(rule(node, it)));
    return each(plan, "abort_unless", (it, node) -> it.abortUnless(rule(node, it)));
  }

  private String rule(Node node, Plan plan) {
    String text = fixed.shown(node);
    Rule rule = Rule.parse(text);
    return node.place()
        .find(rule.stage())
        .blame(
            () -> {
              Preflight.checkStage(rule, plan);
              return text;
            });
  }

  /** Changes the plan for each value under a key. */
  private Plan each(Plan plan, String key, BiFunction<Plan, Node, Plan> change) {
    for (Node node : root.items(key)) {
      Plan before = plan;
      plan = node.place().blame(() -> change.apply(before, node));
    }
    return plan;
  }

  private String fileName() {
    return String.valueOf(file.path().getFileName());
  }
}
