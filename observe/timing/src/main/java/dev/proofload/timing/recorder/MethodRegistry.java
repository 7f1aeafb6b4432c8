package dev.proofload.timing.recorder;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * The timed methods, each with an id and an on/off switch. It holds names and never classes, so it
 * keeps no class loader alive. Thread-safe.
 */
public final class MethodRegistry {
  public static final int MAX_METHODS = 50_000;

  /** The id that is returned when the registry is full. */
  public static final int FULL = -1;

  private static final int MAX_SWITCH_RULES = 1_000;

  /** A class with timed methods, of which {@code on} are switched on. */
  public record Service(String name, int methods, int on) {}

  private final AtomicIntegerArray switches;
  private final List<TimedMethodName> names = new ArrayList<>();
  private final Map<TimedMethodName, Integer> ids = new HashMap<>();

  /** Oldest first. They also apply to classes that are loaded later. */
  private final Map<MethodPattern, Boolean> switchRules = new LinkedHashMap<>();

  private long switchCount;

  /**
   * Uses an array of {@link #MAX_METHODS} switches, which instrumented code may read directly. 0 is
   * off.
   */
  public MethodRegistry(AtomicIntegerArray switches) {
    this.switches = switches;
  }

  public synchronized int register(TimedMethodName name) {
    Integer known = ids.get(name);
    if (known != null || names.size() == MAX_METHODS) {
      return known != null ? known : FULL;
    }
    int id = names.size();
    names.add(name);
    ids.put(name, id);
    switches.set(id, 1);
    switchRules.forEach((pattern, on) -> apply(pattern, on, id));
    return id;
  }

  public boolean isEnabled(int id) {
    return switches.get(id) != 0;
  }

  /**
   * Switches timing on or off for the methods that match, including those that are registered
   * later.
   */
  public synchronized void setEnabled(MethodPattern pattern, boolean on) {
    switchRules.remove(pattern);
    switchRules.put(pattern, on);
    if (switchRules.size() > MAX_SWITCH_RULES) {
      switchRules.remove(switchRules.keySet().iterator().next());
    }
    boolean changed = false;
    for (int id = 0; id < names.size(); id++) {
      changed |= apply(pattern, on, id);
    }
    switchCount += changed ? 1 : 0;
  }

  /** The services with a method that matches, by name. */
  public synchronized List<Service> services(MethodPattern pattern) {
    Map<String, Service> all = new TreeMap<>();
    for (int id = 0; id < names.size(); id++) {
      String name = names.get(id).service();
      all.merge(
          name,
          new Service(name, 1, switches.get(id)),
          (a, b) -> new Service(name, a.methods() + b.methods(), a.on() + b.on()));
    }
    return names.stream()
        .filter(name -> pattern.matches(name.qualifiedName()))
        .map(TimedMethodName::service)
        .distinct()
        .sorted()
        .map(all::get)
        .toList();
  }

  /** How many times a switch request has changed something. */
  public synchronized long switchCount() {
    return switchCount;
  }

  synchronized TimedMethodName name(int id) {
    return names.get(id);
  }

  private boolean apply(MethodPattern pattern, boolean on, int id) {
    int state = on ? 1 : 0;
    return pattern.matches(names.get(id).qualifiedName()) && switches.getAndSet(id, state) != state;
  }
}
