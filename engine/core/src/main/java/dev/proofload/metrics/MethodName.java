package dev.proofload.metrics;

import dev.proofload.Result;
import java.util.Objects;

/**
 * Names one of the target's own methods.
 *
 * @param service its class
 * @param signature its parameters' types, as in {@code (String, int)}; empty unless it is
 *     overloaded
 */
public record MethodName(String service, String method, String signature) {
  /** Stands for all methods beyond the limit. */
  public static final MethodName OTHERS = new MethodName("(other services)", "(other methods)", "");

  public MethodName(String service, String method) {
    this(service, method, "");
  }

  public static MethodName of(Result.Method method) {
    return new MethodName(
        method.service(), method.method(), Objects.requireNonNullElse(method.signature(), ""));
  }

  @Override
  public String toString() {
    return service + "." + method + signature;
  }
}
