package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.proofload.Result.ErrorCount;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Everything recorded for a warm-up or stage, over an interval or over a whole run. Mergeable; not
 * thread-safe.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@SuppressWarnings("FieldCanBeFinal") // Jackson sets them.
public final class Window {
  /** Ends the name of a group that shares its name with a request, or with a step inside it. */
  public static final String GROUP_SUFFIX = " (group)";

  @JsonProperty private double seconds;
  @JsonProperty private Outcomes iterations = new Outcomes();
  @JsonProperty private Outcomes missed = new Outcomes();
  @JsonProperty private long cutThinking;
  @JsonProperty private Map<String, Outcomes> steps = new LinkedHashMap<>();
  @JsonProperty private Map<String, Outcomes> groups = new LinkedHashMap<>();
  @JsonProperty private Map<String, Samples> timers = new LinkedHashMap<>();
  @JsonProperty private Map<String, Samples> held = new LinkedHashMap<>();
  @JsonProperty private Map<String, TableMetrics> tables = new LinkedHashMap<>();
  @JsonProperty private Map<String, ScenarioCounts> scenarios = new LinkedHashMap<>();
  @JsonProperty private Map<String, Stalls> stalls = new LinkedHashMap<>();
  @JsonProperty private Map<String, Stalls> sharedStalls = new LinkedHashMap<>();
  @JsonProperty private Samples lag = new Samples();
  @JsonProperty private MethodMetrics methods = new MethodMetrics();
  @JsonProperty private Statements statements = new Statements();
  private final Map<String, long[]> counters = new LinkedHashMap<>();
  private final Map<List<String>, ErrorCount> errors = new LinkedHashMap<>();

  /** How much of this window's own time is covered. */
  public double seconds() {
    return seconds;
  }

  public void coverSeconds(double seconds) {
    this.seconds = seconds;
  }

  /** The iterations that started, except those cut during think time. */
  public Outcomes started() {
    return iterations;
  }

  public Outcomes missed() {
    return missed;
  }

  public long cutThinking() {
    return cutThinking;
  }

  public void cutWhileThinking() {
    cutThinking++;
  }

  public Outcomes step(String name, boolean group) {
    return entry(group ? groups : steps, name, Outcomes::new);
  }

  public Samples timer(String name) {
    return entry(timers, name, Samples::new);
  }

  /** How long a scheduled scenario's iterations kept their users: service and think time. */
  public Samples held(String scenario) {
    return entry(held, scenario, Samples::new);
  }

  /** Kept for a scenario that has a schedule, or runs beside others. */
  public ScenarioCounts scenario(String name) {
    return entry(scenarios, name, ScenarioCounts::new);
  }

  public Map<String, ScenarioCounts> scenarios() {
    return Collections.unmodifiableMap(scenarios);
  }

  /**
   * A step's stalls. A stall is {@code shared} for all steps that waited in it but the first to
   * end, so that the others add up to each stall once.
   */
  public Stalls stalls(String step, boolean shared) {
    return entry(shared ? sharedStalls : stalls, step, Stalls::new);
  }

  public Map<String, Stalls> stalls(boolean shared) {
    return Collections.unmodifiableMap(shared ? sharedStalls : stalls);
  }

  /** A state table's metrics, by its id. */
  public TableMetrics table(String id) {
    return entry(tables, id, TableMetrics::new);
  }

  public Map<String, TableMetrics> tables() {
    return Collections.unmodifiableMap(tables);
  }

  /** How late the generator started work for which a user was free. */
  public Samples lag() {
    return lag;
  }

  /** The target's own methods. */
  public MethodMetrics methods() {
    return methods;
  }

  public Statements statements() {
    return statements;
  }

  public void count(String counter, long amount) {
    entry(counters, counter, () -> new long[1])[0] += amount;
  }

  public void error(ErrorCount error) {
    errors.merge(List.of(error.step(), error.kind()), error, ErrorCount::plus);
  }

  /** Adds metrics from another time or another thread. The seconds covered add up too. */
  public void add(Window other) {
    seconds += other.seconds;
    iterations.add(other.iterations);
    missed.add(other.missed);
    cutThinking += other.cutThinking;
    other.steps.forEach((name, step) -> step(name, false).add(step));
    other.groups.forEach((name, group) -> step(name, true).add(group));
    other.timers.forEach((name, timer) -> timer(name).add(timer));
    other.held.forEach((name, time) -> held(name).add(time));
    other.tables.forEach((id, table) -> table(id).add(table));
    other.scenarios.forEach((name, counts) -> scenario(name).add(counts));
    other.stalls.forEach((name, each) -> stalls(name, false).add(each));
    other.sharedStalls.forEach((name, each) -> stalls(name, true).add(each));
    lag.add(other.lag);
    methods.add(other.methods);
    statements.add(other.statements);
    other.counters.forEach((name, amount) -> count(name, amount[0]));
    other.errors.values().forEach(this::error);
  }

  /** The iterations with the missed arrivals. */
  public Outcomes iterations() {
    return withMissed(List.of(iterations));
  }

  /** The leaf steps with the missed arrivals. */
  public Outcomes total() {
    return withMissed(steps.values());
  }

  /** The steps that the total is made of. */
  public Collection<Outcomes> leafSteps() {
    return Collections.unmodifiableCollection(steps.values());
  }

  /** Each step by name, whether it ran as a group, as a leaf, or sometimes as each. */
  public Map<String, Outcomes> steps() {
    Map<String, Outcomes> all = new LinkedHashMap<>(steps);
    groups.forEach(
        (name, group) ->
            all.merge(
                isRequest(name) ? name + GROUP_SUFFIX : name,
                group,
                (a, b) -> Outcomes.sum(List.of(a, b))));
    all.replaceAll((name, step) -> step.withLongestWait());
    all.values().removeIf(step -> step.count() + step.latency().count() == 0);
    return all;
  }

  public boolean isGroup(String step) {
    return step.endsWith(GROUP_SUFFIX) || (groups.containsKey(step) && !isRequest(step));
  }

  private boolean isRequest(String name) {
    Outcomes step = steps.get(name);
    return step != null && step.isRequest();
  }

  public Map<String, Samples> timers() {
    return Collections.unmodifiableMap(timers);
  }

  @JsonProperty
  public Map<String, Long> counters() {
    Map<String, Long> amounts = new TreeMap<>();
    counters.forEach((name, amount) -> amounts.put(name, amount[0]));
    return amounts;
  }

  @JsonProperty
  void setCounters(Map<String, Long> amounts) {
    amounts.forEach(this::count);
  }

  @JsonProperty
  public List<ErrorCount> errors() {
    return List.copyOf(errors.values());
  }

  @JsonProperty
  void setErrors(List<ErrorCount> stored) {
    stored.forEach(this::error);
  }

  /** The JIT compiler inlines a plain look-up, but not {@code computeIfAbsent}. */
  private static <V> V entry(Map<String, V> map, String name, Supplier<V> first) {
    V known = map.get(name);
    return known != null ? known : map.computeIfAbsent(name, key -> first.get());
  }

  private Outcomes withMissed(Collection<Outcomes> parts) {
    Outcomes all = Outcomes.sum(parts);
    all.add(missed);
    return all.withLongestWait();
  }
}
