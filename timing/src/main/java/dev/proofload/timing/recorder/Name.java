package dev.proofload.timing.recorder;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Names a timed method.
 *
 * @param signature its parameters' types, as in {@code (String, int)}; empty unless it is
 *     overloaded
 */
public record Name(String service, String method, String signature) {
  /**
   * Names a method by as little as tells it from the others.
   *
   * @param overloads the parameters' types of each method of that name in the service
   */
  public static Name of(
      String service, String method, List<String> parameters, List<List<String>> overloads) {
    List<List<String>> others = overloads.stream().filter(o -> !o.equals(parameters)).toList();
    if (others.isEmpty()) {
      return new Name(service, method, "");
    }
    String brief = brief(parameters);
    boolean ambiguous = others.stream().map(Name::brief).anyMatch(brief::equals);
    return new Name(service, method, ambiguous ? "(" + String.join(", ", parameters) + ")" : brief);
  }

  /** What a {@link Glob} is matched against. */
  public String path() {
    return service + "." + method;
  }

  private static String brief(List<String> types) {
    return types.stream()
        .map(type -> type.substring(type.lastIndexOf('.') + 1))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}
