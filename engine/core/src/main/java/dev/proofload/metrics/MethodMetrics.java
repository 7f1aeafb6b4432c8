package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The target's own methods with their times. Mergeable; not thread-safe. */
public final class MethodMetrics {
  /** Methods beyond this limit are counted together as {@link MethodName#OTHERS}. */
  public static final int MAX_METHODS = 5_000;

  /** The form on disk. */
  record Stored(
      String service,
      String method,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable String signature,
      long threw,
      double total,
      double self,
      Samples latency) {
    Stored {
      Objects.requireNonNull(service, "a method has a service");
      Objects.requireNonNull(method, "a method has a name");
      Objects.requireNonNull(latency, "a method has times");
    }
  }

  private final Map<MethodName, MethodTimes> times = new LinkedHashMap<>();

  /** A method's times, to add to. */
  public MethodTimes of(MethodName name) {
    boolean fits = times.size() < MAX_METHODS || times.containsKey(name);
    return times.computeIfAbsent(fits ? name : MethodName.OTHERS, key -> new MethodTimes());
  }

  public void add(MethodMetrics other) {
    other.times.forEach((name, calls) -> of(name).add(calls));
  }

  public Map<MethodName, MethodTimes> all() {
    return Collections.unmodifiableMap(times);
  }

  @JsonValue
  List<Stored> stored() {
    return times.entrySet().stream().map(e -> stored(e.getKey(), e.getValue())).toList();
  }

  private static Stored stored(MethodName name, MethodTimes calls) {
    return new Stored(
        name.service(),
        name.method(),
        name.signature(),
        calls.threw(),
        calls.total(),
        calls.self(),
        calls.latency());
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static MethodMetrics from(List<Stored> rows) {
    MethodMetrics methods = new MethodMetrics();
    for (Stored row : rows) {
      String signature = Objects.requireNonNullElse(row.signature(), "");
      methods
          .of(new MethodName(row.service(), row.method(), signature))
          .add(row.latency(), row.threw(), row.total(), row.self());
    }
    return methods;
  }
}
