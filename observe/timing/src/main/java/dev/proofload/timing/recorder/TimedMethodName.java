package dev.proofload.timing.recorder;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Names a timed method.
 *
 * @param signature its parameters' types, as in {@code (String, int)}; empty unless it is
 *     overloaded
 */
public record TimedMethodName(String service, String method, String signature) {
  /**
   * Names a method with the shortest signature that distinguishes it from its overloads.
   *
   * @param overloads the parameters' types of each method of that name in the service
   */
  public static TimedMethodName of(
      String service, String method, List<String> parameters, List<List<String>> overloads) {
    List<List<String>> others = overloads.stream().filter(o -> !o.equals(parameters)).toList();
    if (others.isEmpty()) {
      return new TimedMethodName(service, method, "");
    }
    String brief = shortSignature(parameters);
    boolean ambiguous =
        others.stream().map(TimedMethodName::shortSignature).anyMatch(brief::equals);
    return new TimedMethodName(
        service, method, ambiguous ? "(" + String.join(", ", parameters) + ")" : brief);
  }

  /** What a {@link MethodPattern} is matched against. */
  public String qualifiedName() {
    return service + "." + method;
  }

  private static String shortSignature(List<String> types) {
    return types.stream()
        .map(type -> type.substring(type.lastIndexOf('.') + 1))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
