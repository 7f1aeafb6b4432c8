package dev.proofload.soak;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.Secrets;
import dev.proofload.store.PlanInputs;
import dev.proofload.text.Durations;
import dev.proofload.text.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One part of a soak's mix.
 *
 * @param minTime replaces the soak's module time if it is longer
 * @param needs files without which it is left out
 * @param when what must be true of the machine
 */
public record SoakModule(
    String name, Body body, double weight, Duration minTime, List<Path> needs, Condition when) {
  private static final int MAX_NAME_LENGTH = 100;

  /** What a module does. */
  public sealed interface Body {}

  /**
   * A scenario, with a new instance each time that the module is scheduled.
   *
   * @param usersCode whether it may run the user's Java, so that this JVM is also checked for leaks
   * @param view gives the plan whose settings and options it sees
   */
  public record Code(
      Supplier<? extends Scenario> scenario, boolean usersCode, UnaryOperator<Plan> view)
      implements Body {}

  /**
   * A program and its arguments, with no shell, run in a folder.
   *
   * @param untilStopped whether it runs until SIGTERM; otherwise it must end by itself
   */
  public record Command(List<String> words, Path folder, Secrets secrets, boolean untilStopped)
      implements Body {
    public Command {
      words = List.copyOf(words);
      if (words.isEmpty() || words.getFirst().isBlank()) {
        throw new BadInput("A command needs a program, as in [./backup.sh, --quick].");
      }
    }

    /** Leaves out the arguments, which may hold secrets. */
    @Override
    public String toString() {
      return words.getFirst();
    }
  }

  /** A module that is listed in the report but never runs. */
  public record Unsupported(String reason) implements Body {}

  public SoakModule {
    if (name.isBlank() || name.length() > MAX_NAME_LENGTH || !name.equals(Text.plain(name))) {
      throw new BadInput("A module needs a name of 1 to 100 characters on one line.");
    } else if (!Double.isFinite(weight) || weight < 0) {
      throw new BadInput("The module '%s' needs a weight of 0 or more.".formatted(name));
    }
    Durations.check("minimum run time", minTime);
    needs = List.copyOf(needs);
  }

  public static SoakModule of(String name, Body body) {
    return new SoakModule(name, body, 1, Duration.ZERO, List.of(), Condition.ALWAYS);
  }

  public static SoakModule of(String name, Supplier<? extends Scenario> scenario) {
    return of(name, new Code(scenario, true, plan -> plan));
  }

  public static SoakModule command(String name, String... words) {
    return of(name, new Command(List.of(words), Path.of(""), none -> {}, false));
  }

  public SoakModule weight(double weight) {
    return new SoakModule(name, body, weight, minTime, needs, when);
  }

  public SoakModule minTime(Duration minTime) {
    return new SoakModule(name, body, weight, minTime, needs, when);
  }

  public SoakModule needs(List<Path> needs) {
    return new SoakModule(name, body, weight, minTime, needs, when);
  }

  /**
   * Says that its command runs until it is stopped, so that it gets SIGTERM when its time is up.
   */
  public SoakModule untilStopped() {
    if (!(body instanceof Command command)) {
      throw new BadInput(
          "The module '%s' is not a command, and only a command runs until it is stopped."
              .formatted(name));
    }
    Body stopped = new Command(command.words(), command.folder(), command.secrets(), true);
    return new SoakModule(name, stopped, weight, minTime, needs, when);
  }

  /** Runs it only where an expression such as {@code linux & (postgres | docker)} holds. */
  public SoakModule when(String expression) {
    return new SoakModule(name, body, weight, minTime, needs, Condition.parse(expression));
  }

  /** Why it cannot run on a machine with these declared names, if there is a reason. */
  Optional<String> skipReason(Set<String> has) {
    noteInputs();
    List<String> missing =
        needs.stream()
            .map(PlanInputs::locate)
            .filter(Files::notExists)
            .map(Path::toString)
            .toList();
    if (body instanceof Unsupported(String reason)) {
      return Optional.of(reason);
    } else if (!when.holdsFor(has)) {
      return Optional.of(when.whyNot(has));
    } else if (!missing.isEmpty()) {
      return Optional.of("it needs files that are missing: " + Text.plain(Text.list(missing)));
    } else if (body instanceof Command command && CommandScenario.program(command).isEmpty()) {
      return Optional.of(
          "there is no executable program " + Text.plain(command.words().getFirst()));
    }
    return weight == 0 ? Optional.of("its weight is 0") : Optional.empty();
  }

  /**
   * Registers the files that it needs, and those in its folder that its command names, so that they
   * are copied to nodes.
   */
  private void noteInputs() {
    needs.stream().filter(Files::isRegularFile).forEach(PlanInputs::file);
    if (body instanceof Command command) {
      command.words().stream()
          .filter(word -> !word.startsWith("/") && word.indexOf(0) < 0)
          .map(command.folder()::resolve)
          .filter(Files::isRegularFile)
          .forEach(PlanInputs::file);
    }
  }
}
