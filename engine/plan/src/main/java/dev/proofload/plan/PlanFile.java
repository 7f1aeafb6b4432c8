package dev.proofload.plan;

import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.plan.yaml.YamlParser;
import dev.proofload.store.FileErrors;
import dev.proofload.store.PlanInputs;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A YAML plan, and what is given from outside it.
 *
 * <pre>{@code
 * PlanFile.at(path).settings(Map.of("base", url)).read().run().assertPassed();
 * }</pre>
 *
 * @param feeds beside the plan's own or in their place, each told the order that the plan gives it
 * @param finalLoad what the caller will make of each load; feeds must have rows enough for that
 */
public record PlanFile(
    Path path,
    Map<String, String> settings,
    Map<String, String> environment,
    Map<String, Function<Feed.Order, Feed>> feeds,
    UnaryOperator<Load> finalLoad) {

  public PlanFile {
    path = PlanInputs.file(path);
  }

  public static PlanFile at(Path path) {
    return new PlanFile(path, Map.of(), PlanInputs.environment(), Map.of(), load -> load);
  }

  public PlanFile settings(Map<String, String> settings) {
    return new PlanFile(path, settings, environment, feeds, finalLoad);
  }

  public PlanFile environment(Map<String, String> environment) {
    return new PlanFile(path, settings, environment, feeds, finalLoad);
  }

  public PlanFile feeds(Map<String, Function<Feed.Order, Feed>> feeds) {
    return new PlanFile(path, settings, environment, feeds, finalLoad);
  }

  public PlanFile finalLoad(UnaryOperator<Load> finalLoad) {
    return new PlanFile(path, settings, environment, feeds, finalLoad);
  }

  /** Checks and compiles the plan, and sends nothing. A mistake throws {@code BadInput}. */
  public Plan read() {
    return read(file -> {});
  }

  /** The same. {@code guard} sees each file that the plan names, and may throw {@code BadInput}. */
  public Plan read(Consumer<Path> guard) {
    return FileErrors.withinHeap(
        path, () -> new PlanReader(this, YamlParser.read(path), guard).plan());
  }

  /** The path alone, since settings and the environment hold secrets. */
  @Override
  public String toString() {
    return path.toString();
  }
}
