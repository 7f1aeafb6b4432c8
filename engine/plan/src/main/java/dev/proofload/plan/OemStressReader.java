package dev.proofload.plan;

import dev.proofload.Feed;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.plan.IniRecords.IniValue;
import dev.proofload.soak.Soak;
import dev.proofload.soak.SoakModule;
import dev.proofload.source.SettingNames;
import dev.proofload.source.UserClass;
import dev.proofload.store.PlanInputs;
import dev.proofload.text.Text;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A list of modules in the form of Windows CE's {@code oemstress.ini}, as a soak's plan. */
public final class OemStressReader {
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|[^\\s\"]++)++");

  private final PlanFile file;
  private final UnaryOperator<Plan> eachPlan;
  private final Map<String, Integer> instanceCounts = new HashMap<>();
  private Plan soakPlan = Plan.of(() -> user -> {}, Load.iterations(1, 1));
  private SettingNames settingNames = SettingNames.NONE;

  private OemStressReader(PlanFile file, UnaryOperator<Plan> eachPlan) {
    this.file = file;
    this.eachPlan = eachPlan;
  }

  /**
   * Reads the list, and the plans and scenarios that it names.
   *
   * @param eachPlan changes each of those plans, as flags do
   */
  public static Plan read(PlanFile file, UnaryOperator<Plan> eachPlan) {
    OemStressReader ini = new OemStressReader(file, eachPlan);
    SoakModule[] modules =
        IniRecords.read(file.path()).stream().map(ini::module).toArray(SoakModule[]::new);
    Plan plan =
        withSettings(
            ini.soakPlan.describedAs(String.valueOf(file.path().getFileName()), ""),
            file.settings());
    for (var feed : file.feeds().entrySet()) {
      if (!plan.feeds().containsKey(feed.getKey())) {
        plan = plan.feed(feed.getKey(), feed.getValue().apply(Feed.Order.CYCLE));
      }
    }
    return Soak.of(modules).applyTo(eachPlan.apply(plan.using(ini.settingNames)));
  }

  private SoakModule module(Map<String, IniValue> keys) {
    IniValue name = Objects.requireNonNull(keys.get(IniRecords.NAME));
    IniValue none = new IniValue("", name.file(), name.line());
    String program = unquoted(name.text());
    int instance = instanceCounts.merge(program, 1, Integer::sum);
    SoakModule.Body body = body(name, program, keys.getOrDefault("cmd_line", none));
    IniValue needs = keys.getOrDefault("dependency", none);
    IniValue condition = keys.getOrDefault(IniRecords.CONDITION, none);
    SoakModule module =
        name.locateErrors(
                () -> SoakModule.of(instance == 1 ? program : program + " #" + instance, body))
            .minTime(minutes(keys.getOrDefault("min_runtime", none)))
            .needs(
                Stream.of(needs.text().split("\\*", -1))
                    .filter(need -> !need.isBlank())
                    .map(need -> resolvePath(needs, unquoted(need.strip())))
                    .toList());
    SoakModule conditional = condition.locateErrors(() -> module.when(unquoted(condition.text())));
    IniValue untilStopped = keys.getOrDefault("until_stopped", none);
    return switch (unquoted(untilStopped.text()).toLowerCase(Locale.ROOT)) {
      case "true" -> untilStopped.locateErrors(conditional::untilStopped);
      case "false", "" -> conditional;
      default -> throw untilStopped.error("until_stopped is true or false.");
    };
  }

  private SoakModule.Body body(IniValue name, String program, IniValue arguments) {
    String type = program.toLowerCase(Locale.ROOT).replaceFirst(".*\\.", "");
    Path path = resolvePath(name, program);
    List<String> words = splitArguments(arguments);
    if (program.isEmpty()) {
      throw name.error("mod_name needs a program, a plan.yaml or a Scenario.java.");
    } else if (type.equals("dll")) {
      return new SoakModule.Unsupported("a .dll is not supported; use a program, a plan or Java");
    } else if (!program.contains(".") || !List.of("yaml", "yml", "java").contains(type)) {
      words.addFirst(program.replace('\\', '/'));
      return new SoakModule.Command(words, file.path().resolveSibling(""), none -> {}, false);
    } else if (!Files.isRegularFile(PlanInputs.locate(path))) {
      return new SoakModule.Unsupported("there is no file " + Text.plain(path.toString()));
    }
    Map<String, String> settings = settings(words, arguments);
    if (type.equals("java")) {
      UserClass code = name.locateErrors(() -> UserClass.compile(path));
      settingNames = settingNames.and(SettingNames.of(soakPlan, code.type()));
      return new SoakModule.Code(
          name.locateErrors(code::scenario), true, run -> withSettings(run, settings));
    }
    Plan own =
        eachPlan.apply(
            new PlanFile(path, settings, file.environment(), file.feeds(), file.finalLoad())
                .read());
    if (own.parts().size() > 1
        || own.option(Soak.class).filter(s -> !s.modules().isEmpty()).isPresent()) {
      throw name.error("A plan that is a module needs one scenario, and no modules of its own.");
    }
    mergeIntoSoak(own, name);
    settingNames = settingNames.and(own.option(SettingNames.class).orElseThrow());
    return new SoakModule.Code(
        own.parts().getFirst().scenario(), false, run -> withSettings(own, run.settings()));
  }

  /** A module's feeds, probes, set-up and tear-down become the soak's. */
  private void mergeIntoSoak(Plan own, IniValue name) {
    for (var feed : own.feeds().entrySet()) {
      if (soakPlan.feeds().containsKey(feed.getKey()) && !file.feeds().containsKey(feed.getKey())) {
        throw name.error("Two plans have a feed '%s'. Rename one.".formatted(feed.getKey()));
      }
      soakPlan = soakPlan.feed(feed.getKey(), feed.getValue());
    }
    for (var probe : own.probes()) {
      soakPlan = soakPlan.probe(probe);
    }
    if (own.setup().isPresent() || own.teardown().isPresent()) {
      throw name.error(
          "A plan that is a module cannot have 'setup' or 'teardown'. Use 'start' and 'stop', or list the modules in a YAML plan.");
    }
  }

  /** {@code --set} overrides a module's own {@code NAME=VALUE}. */
  private Map<String, String> settings(List<String> words, IniValue arguments) {
    Map<String, String> settings = new HashMap<>();
    for (String word : words) {
      String[] halves = word.split("=", 2);
      if (halves.length == 2) {
        settings.put(halves[0], halves[1]);
      } else if (!word.equals("--set")) {
        throw arguments.error("For a plan or a scenario, cmd_line holds settings: NAME=VALUE.");
      }
    }
    settings.putAll(file.settings());
    return settings;
  }

  private static Plan withSettings(Plan plan, Map<String, String> settings) {
    for (var setting : settings.entrySet()) {
      plan = plan.set(setting.getKey(), setting.getValue());
    }
    return plan;
  }

  private static List<String> splitArguments(IniValue line) {
    if (line.text().chars().filter(c -> c == '"').count() % 2 != 0) {
      throw line.error("A quote in cmd_line is not closed.");
    }
    return new ArrayList<>(
        WORD.matcher(line.text()).results().map(w -> w.group().replace("\"", "")).toList());
  }

  private static Duration minutes(IniValue value) {
    String text = unquoted(value.text());
    if (!text.matches("|\\d{1,6}(\\.\\d{1,6}|,\\d{1,2})?")) {
      throw value.error("min_runtime is a number of minutes, as in 5 or 0.5.");
    }
    double minutes = text.isEmpty() ? 0 : Double.parseDouble(text.replace(',', '.'));
    return Duration.ofMillis(Math.round(minutes * 60_000));
  }

  private Path resolvePath(IniValue where, String name) {
    try {
      return file.path().resolveSibling(name.replace('\\', '/'));
    } catch (InvalidPathException e) {
      throw where.error("This is not a path: " + e.getReason() + ".");
    }
  }

  private static String unquoted(String text) {
    return text.replaceFirst("^\"(.*)\"$", "$1");
  }
}
