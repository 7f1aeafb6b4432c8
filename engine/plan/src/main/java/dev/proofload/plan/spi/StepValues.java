package dev.proofload.plan.spi;

import dev.proofload.plan.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the values of keys in a plan's steps. It skips data, such as the keys of a JSON body. */
public final class StepValues {
  private static final Set<String> LIST_KEYS =
      Set.of("setup", "start", "steps", "stop", "teardown", "rows");
  private static final Set<String> NAMED_KEYS = Set.of("scenarios", "modules", "mix");

  private StepValues() {}

  /**
   * The values of some keys, in the order of the file.
   *
   * @param nestingKeys a plugin's own keys to search under, such as {@code parallel}
   */
  public static List<YamlNode> find(YamlNode owner, Set<String> keys, Set<String> nestingKeys) {
    List<YamlNode> found = new ArrayList<>();
    for (YamlNode.Entry entry : owner.entries()) {
      if (LIST_KEYS.contains(entry.name()) || nestingKeys.contains(entry.name())) {
        entry.value().items().forEach(item -> found.addAll(find(item, keys, nestingKeys)));
      } else if (NAMED_KEYS.contains(entry.name())) {
        entry
            .value()
            .entries()
            .forEach(named -> found.addAll(find(named.value(), keys, nestingKeys)));
      } else if (keys.contains(entry.name())) {
        found.add(entry.value());
      }
    }
    return found;
  }

  /** The file or class that each {@code java} step names. */
  public static List<YamlNode> javaSteps(YamlNode plan) {
    return find(plan, Set.of("java"), Set.of());
  }
}
