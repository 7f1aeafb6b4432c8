package dev.proofload;

import dev.proofload.secrets.Redaction;
import dev.proofload.text.Durations;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to run and how to judge it. Immutable: each method that changes it returns a new plan. */
public final class Plan implements Cloneable {
  /**
   * A scenario and its load.
   *
   * @param name empty to name it after its class
   */
  public record Part(String name, Supplier<? extends Scenario> scenario, Load load) {}

  /** Work done once before a run. The values that it returns become settings. */
  @FunctionalInterface
  public interface Setup {
    Map<String, String> run(User user) throws Exception;
  }

  /** A setting for the whole plan, such as a protocol's defaults. A plan holds one of each type. */
  public interface Option {
    /** The type under which {@link Plan#option} finds it. */
    default Class<? extends Option> optionType() {
      return getClass();
    }
  }

  /**
   * The service that checks and runs plans, so that the API does not depend on the engine.
   * Proofload provides it; scenarios neither call nor implement it.
   */
  public interface Engine {
    /** Returns the rule as results show it, or throws {@link BadInput}. */
    String checkRule(String rule);

    /** As {@link #checkRule}, for a rule that aborts a run. */
    String checkAbortRule(String rule);

    Result tryOnce(Plan plan, Consumer<String> lines);

    Result run(Plan plan);

    Result run(Plan plan, Path folder);
  }

  /** Looks the engine up on first use. */
  private static final class EngineHolder {
    static final Engine ENGINE =
        ServiceLoader.load(Engine.class, Plan.class.getClassLoader())
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "Proofload's engine was not found. Keep its META-INF/services files when you repackage it."));
  }

  // Set only on a fresh copy, in with(), before anyone else can see it.
  private List<Part> parts = List.of();
  private List<String> rules = List.of();
  private List<String> abortRules = List.of();
  private List<Probe> probes = List.of();
  private Map<String, String> settings = Map.of();
  private Map<String, String> labels = Map.of();
  private Map<String, Feed> feeds = Map.of();
  private Map<Class<?>, Option> options = Map.of();
  private long seed = ThreadLocalRandom.current().nextLong(1L << 53); // Exact as a JSON number.
  private Duration grace = Duration.ofSeconds(30);
  private Duration startTimeout = Duration.ofSeconds(30);
  private Duration rest = Duration.ZERO;
  private Threads threads = Threads.LOOP;
  private @Nullable Setup setup;
  private @Nullable Scenario teardown;
  private String title = "";
  private String source = "";

  private Plan() {}

  public static Plan of(Supplier<? extends Scenario> scenario, Load load) {
    return of("", scenario, load);
  }

  public static Plan of(String name, Supplier<? extends Scenario> scenario, Load load) {
    return new Plan().and(name, scenario, load);
  }

  /** Adds a scenario that runs beside the others. */
  public Plan and(String name, Supplier<? extends Scenario> scenario, Load load) {
    if (parts.stream().anyMatch(part -> part.name().equals(name))) {
      throw new BadInput("Two scenarios are named '" + name + "'. Give each its own name.");
    }
    return parts(plus(parts, new Part(name, scenario, load)));
  }

  /** Changes each scenario's load. */
  public Plan load(UnaryOperator<Load> change) {
    return parts(
        parts.stream().map(p -> new Part(p.name(), p.scenario(), change.apply(p.load()))).toList());
  }

  /** Adds rules such as {@code p99 < 200ms} or {@code login: errors < 0.1% during hold}. */
  public Plan require(String... rules) {
    List<String> added = Stream.of(rules).map(EngineHolder.ENGINE::checkRule).toList();
    return with(plan -> plan.rules = Stream.concat(this.rules.stream(), added.stream()).toList());
  }

  /** Stops and fails the run once a rule such as {@code errors < 20% over 1m} breaks. */
  public Plan abortUnless(String rule) {
    return with(
        plan -> plan.abortRules = plus(abortRules, EngineHolder.ENGINE.checkAbortRule(rule)));
  }

  /** Drops every rule, which leaves only the default one on errors. */
  public Plan withoutRules() {
    return with(
        plan -> {
          plan.rules = List.of();
          plan.abortRules = List.of();
        });
  }

  public Plan set(String name, String value) {
    return with(plan -> plan.settings = plus(settings, name, value));
  }

  /** Labels the run, for example with the release under test. */
  public Plan label(String name, String value) {
    return with(plan -> plan.labels = plus(labels, name, Redaction.ofSecrets(value, none -> {})));
  }

  public Plan feed(String name, Feed feed) {
    return with(plan -> plan.feeds = plus(feeds, name, feed));
  }

  /** Adds a probe, which replaces any probe with the same name. */
  public Plan probe(Probe probe) {
    if (!probe.name().matches("\\S+") || !probe.name().equals(Text.plain(probe.name()))) {
      throw new BadInput(
          "A probe cannot be named '%s'. Use one word.".formatted(Text.plain(probe.name())));
    }
    List<Probe> others = probes.stream().filter(p -> !p.name().equals(probe.name())).toList();
    return with(plan -> plan.probes = plus(others, probe));
  }

  public Plan using(Option option) {
    return with(plan -> plan.options = plus(options, option.optionType(), option));
  }

  /** Runs the plan once, with one user and no think time, and shows what it does. */
  public Result tryOnce(Consumer<String> lines) {
    return EngineHolder.ENGINE.tryOnce(this, lines);
  }

  /** Runs the plan. Interrupting the calling thread stops it gracefully. */
  public Result run() {
    return EngineHolder.ENGINE.run(this);
  }

  /** Runs the plan and saves it in a new folder, which {@code proofload report} can read. */
  public Result run(Path folder) {
    return EngineHolder.ENGINE.run(this, folder);
  }

  public List<Part> parts() {
    return parts;
  }

  public Plan parts(List<Part> parts) {
    return with(plan -> plan.parts = List.copyOf(parts));
  }

  public long seed() {
    return seed;
  }

  /** Makes users' random numbers and random arrivals repeatable. */
  public Plan seed(long seed) {
    return with(plan -> plan.seed = seed);
  }

  public Duration grace() {
    return grace;
  }

  /** How long work may go on after the load has ended, before it is cut. */
  public Plan grace(Duration grace) {
    return with(plan -> plan.grace = Durations.check("grace period", grace));
  }

  public Duration startTimeout() {
    return startTimeout;
  }

  /** How long the users who start before the load may take to do so, all together. */
  public Plan startTimeout(Duration timeout) {
    if (Durations.check("start timeout", timeout).isZero()) {
      throw new BadInput("A start timeout of 0 s cannot be used. Give a longer time, as in 2m.");
    }
    return with(plan -> plan.startTimeout = timeout);
  }

  public Duration rest() {
    return rest;
  }

  /** The time with no load before each phase but the first, in which the target can recover. */
  public Plan rest(Duration rest) {
    return with(plan -> plan.rest = Durations.check("rest", rest));
  }

  public Threads threads() {
    return threads;
  }

  public Plan threads(Threads threads) {
    return with(plan -> plan.threads = threads);
  }

  public Optional<Setup> setup() {
    return Optional.ofNullable(setup);
  }

  public Plan setup(Setup setup) {
    return with(plan -> plan.setup = setup);
  }

  public Optional<Scenario> teardown() {
    return Optional.ofNullable(teardown);
  }

  /** Work done once after a run, however it ended, unless the set-up failed. */
  public Plan teardown(Scenario teardown) {
    return with(plan -> plan.teardown = teardown);
  }

  public String title() {
    return title;
  }

  public String source() {
    return source;
  }

  /**
   * Sets the title and source that the run folder and reports show. Neither text may hold a secret.
   */
  public Plan describedAs(String title, String source) {
    return with(
        plan -> {
          plan.title = Text.plain(title);
          plan.source = source;
        });
  }

  public List<String> rules() {
    return rules;
  }

  public List<String> abortRules() {
    return abortRules;
  }

  public List<Probe> probes() {
    return probes;
  }

  public Map<String, String> settings() {
    return settings;
  }

  public Map<String, String> labels() {
    return labels;
  }

  public Map<String, Feed> feeds() {
    return feeds;
  }

  public <T extends Option> Optional<T> option(Class<T> type) {
    return Optional.ofNullable(type.cast(options.get(type)));
  }

  private Plan with(Consumer<Plan> change) {
    try {
      Plan copy = (Plan) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  private static <T> List<T> plus(List<T> list, T item) {
    List<T> longer = new ArrayList<>(list);
    longer.add(item);
    return List.copyOf(longer);
  }

  private static <K, V> Map<K, V> plus(Map<K, V> map, K key, V value) {
    Map<K, V> larger = new LinkedHashMap<>(map);
    larger.put(key, value);
    return Collections.unmodifiableMap(larger);
  }
}
