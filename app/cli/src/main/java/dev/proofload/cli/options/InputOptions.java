package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.Plan;
import dev.proofload.Threads;
import dev.proofload.console.ConsoleRoot;
import dev.proofload.plan.PlanFile;
import dev.proofload.probes.Probes;
import dev.proofload.source.SettingNames;
import dev.proofload.store.PlanInputs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags that give a plan its values. */
public final class InputOptions {
  private static final Pattern FILE_WITH_ORDER = Pattern.compile("(.+):([\\w-]+)");

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "A setting. Its value is never written to the run folder. Repeats.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--feed",
      paramLabel = "NAME=FILE[:ORDER]",
      description =
          "Rows from CSV or JSON Lines, taken in the order once, cycle, random or per-user"
              + " (default: the plan's, or else cycle). Repeats.")
  Map<String, String> feeds = new LinkedHashMap<>();

  @Option(names = "--seed", paramLabel = "N", description = "Makes random choices repeatable.")
  @Nullable Long seed;

  @ArgGroup(validate = false)
  LabelOption labels = new LabelOption();

  @Option(
      names = "--threads",
      paramLabel = "KIND",
      description = "What users run on: loop, virtual or platform.")
  @Nullable Threads threads;

  @Option(
      names = "--probe",
      paramLabel = "WHAT",
      description = "Watches " + Probes.KINDS + ". Repeats.")
  List<String> probes = new ArrayList<>();

  /**
   * The web console's folder. Plans must stay inside it, or a setting from the page could point a
   * plan at any file.
   */
  @Option(names = "--within", hidden = true)
  @Nullable Path within;

  Plan applyTo(Plan plan) {
    Plan changed = applyRunOptions(checkSettingNames(plan));
    for (var setting : settings().entrySet()) {
      changed = changed.set(setting.getKey(), setting.getValue());
    }
    for (var feed : feeds.entrySet()) {
      Feed planned = plan.feeds().get(feed.getKey());
      Feed.Order order = planned == null ? Feed.Order.CYCLE : planned.order();
      changed = changed.feed(feed.getKey(), feed(feed.getValue(), order));
    }
    return changed;
  }

  /** A plan file needs its settings and feeds while it is read, to check each placeholder. */
  Plan read(PlanFile file) {
    return read(file, complete -> complete.read(this::requireInsideRoot));
  }

  Plan read(PlanFile file, Function<PlanFile, Plan> reader) {
    Map<String, Function<Feed.Order, Feed>> given = new LinkedHashMap<>();
    feeds.forEach((name, text) -> given.put(name, order -> feed(text, order)));
    return applyRunOptions(checkSettingNames(reader.apply(file.settings(settings()).feeds(given))));
  }

  /** Trims the spaces around the equals sign in {@code name = value}. */
  private Map<String, String> settings() {
    Map<String, String> trimmed = new LinkedHashMap<>();
    settings.forEach(
        (name, value) ->
            trimmed.put(
                name.strip(), name.equals(name.stripTrailing()) ? value : value.stripLeading()));
    return trimmed;
  }

  private Plan checkSettingNames(Plan plan) {
    plan.option(SettingNames.class).ifPresent(names -> names.check(settings().keySet()));
    return plan;
  }

  private void requireInsideRoot(Path file) {
    if (within != null) {
      new ConsoleRoot(PlanInputs.locate(within)).requireInside(file);
    }
  }

  private Plan applyRunOptions(Plan plan) {
    Plan changed = seed == null ? plan : plan.seed(seed);
    for (var label : labels.byName().entrySet()) {
      changed = changed.label(label.getKey(), label.getValue());
    }
    for (String probe : probes) {
      changed = changed.probe(Probes.of(probe));
    }
    return threads == null ? changed : changed.threads(threads);
  }

  private static Feed feed(String text, Feed.Order otherwise) {
    Matcher parts = FILE_WITH_ORDER.matcher(text);
    if (!parts.matches() || Files.exists(PlanInputs.locate(Path.of(text)))) {
      return Feed.of(Path.of(text), otherwise);
    }
    for (Feed.Order order : Feed.Order.values()) {
      if (order.name().equalsIgnoreCase(parts.group(2).replace('-', '_'))) {
        return Feed.of(Path.of(parts.group(1)), order);
      }
    }
    throw new BadInput(
        "--feed: there is no order '%s'. Use once, cycle, random or per-user."
            .formatted(parts.group(2)));
  }
}
