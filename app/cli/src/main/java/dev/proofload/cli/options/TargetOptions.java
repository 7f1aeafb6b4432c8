package dev.proofload.cli.options;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Threads;
import dev.proofload.cli.launch.Relaunch;
import dev.proofload.jvm.GcTuning;
import dev.proofload.plan.OemStressReader;
import dev.proofload.plan.PlanFile;
import dev.proofload.secrets.Redaction;
import dev.proofload.source.ClassPath;
import dev.proofload.source.SettingNames;
import dev.proofload.source.UserClass;
import dev.proofload.spi.BlockingApi;
import dev.proofload.spi.TargetProvider;
import dev.proofload.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What to run, with its inputs. Every command that sends load gets its plan from here. */
public final class TargetOptions {
  private static final String TARGET_KINDS =
      "a URL that starts with http:// or https://, a plan.yaml, a Scenario.java, --class NAME or --junit SELECTOR";

  private static final Pattern PLAN_FILE = Pattern.compile("(?is)(?!.*://).*\\.(ya?ml|json)");

  @Parameters(
      arity = "0..1",
      paramLabel = "TARGET",
      description = "A URL, a plan.yaml or a Scenario.java.")
  @Nullable String target;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "A compiled Scenario or Supplier<Plan>, in place of TARGET.")
  @Nullable String className;

  @Option(
      names = "--junit",
      paramLabel = "SELECTOR",
      description = "JUnit tests, in place of TARGET: a class, class#method or package. Repeats.")
  List<String> junit = new ArrayList<>();

  @Option(
      names = {"--classpath", "-cp"},
      paramLabel = "PATH",
      description = "Jars and folders with your classes, their libraries, and JDBC drivers.")
  List<String> classPath = new ArrayList<>();

  @ArgGroup(validate = false, heading = "%nHTTP, as curl spells it:%n", order = 3)
  HttpFlags http = new HttpFlags();

  @ArgGroup(validate = false, heading = "%nInputs:%n", order = 4)
  InputOptions inputs = new InputOptions();

  /**
   * Builds the plan. It also makes {@code --classpath} this thread's context class loader, which
   * the run's threads inherit.
   */
  public Plan plan() {
    return plan(load -> Load.iterations(1, 1));
  }

  /**
   * As {@link #plan()}. {@code finalLoad} applies the load flags, so that a plan file can check its
   * feeds against the real load.
   */
  public Plan plan(UnaryOperator<Load> finalLoad) {
    if (!classPath.isEmpty()) {
      Thread.currentThread().setContextClassLoader(ClassPath.of(classPath));
    }
    if (Stream.of(target != null, className != null, !junit.isEmpty()).filter(is -> is).count()
        > 1) {
      throw new BadInput("There are two things to run. Give one of a TARGET, --class and --junit.");
    }
    if (target != null && PLAN_FILE.matcher(target).matches()) {
      http.rejectRequestFlags();
      return http.applyTo(inputs.read(PlanFile.at(Path.of(target)).finalLoad(finalLoad)));
    }
    if (className == null && target != null && target.matches("(?is)(?!.*://).*\\.ini")) {
      http.rejectRequestFlags();
      return inputs.read(
          PlanFile.at(Path.of(target)), file -> OemStressReader.read(file, http::applyTo));
    }
    return inputs.applyTo(http.applyTo(loadPlan()));
  }

  private Plan loadPlan() {
    if (!junit.isEmpty()) {
      return planOf(
          TargetProvider.forScheme("junit")
              .orElseThrow(() -> new BadInput("--junit needs its plugin, which is not installed.")),
          junit);
    } else if (className != null) {
      http.rejectRequestFlags();
      return planOf(UserClass.named(className), className);
    } else if (target == null) {
      throw new BadInput("There is nothing to run. Give " + TARGET_KINDS + ".");
    }
    String lower = target.toLowerCase(Locale.ROOT);
    if (lower.contains("://")) {
      String scheme = lower.substring(0, lower.indexOf("://"));
      Optional<TargetProvider> plugin =
          scheme.matches("https?") ? Optional.empty() : TargetProvider.forScheme(scheme);
      // HTTP is built in, and refuses a scheme that no plugin has.
      return plugin.isPresent()
          ? planOf(plugin.get(), List.of(target))
          : http.planFor(target).using(SettingNames.NONE);
    }
    http.rejectRequestFlags();
    if (lower.endsWith(".java")) {
      Path file = Path.of(target);
      return planOf(UserClass.compile(file), "" + file.getFileName());
    }
    throw new BadInput(
        "Cannot tell what '%s' is. Give %s."
            .formatted(Text.plain(Redaction.ofArgument(target)), TARGET_KINDS));
  }

  private Plan planOf(TargetProvider provider, List<String> targets) {
    http.rejectRequestFlags();
    Plan plan = provider.plan(targets, Load.byDefault());
    return plan.using(new SettingNames(plan.settings().keySet(), List::of));
  }

  private static Plan planOf(UserClass code, String title) {
    if (!Scenario.class.isAssignableFrom(code.type())) {
      // Only the user's code knows the load, and it must not run twice.
      Relaunch.ifNeededFor(GcTuning.SHORT_PAUSES);
    }
    Plan plan = code.plan(Load.byDefault());
    plan = plan.using(SettingNames.of(plan, code.type()));
    if (plan.threads() == Threads.LOOP && BlockingApi.packageNames().anyMatch(code::uses)) {
      plan = plan.threads(Threads.VIRTUAL);
    }
    return plan.title().isEmpty() ? plan.describedAs(title, plan.source()) : plan;
  }
}
