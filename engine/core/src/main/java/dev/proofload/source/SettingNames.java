package dev.proofload.source;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.secrets.Redaction;
import dev.proofload.text.Text;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The settings that a plan can read. Any other would be ignored, and the load could go to the wrong
 * server.
 *
 * @param known those that it is known to read
 * @param code its Java classes, which are only looked at for a name that is not known
 */
public record SettingNames(Set<String> known, Supplier<List<Class<?>>> code)
    implements Plan.Option {
  public static final SettingNames NONE = new SettingNames(Set.of(), List::of);

  /** The settings that a class's code names, and those that its plan gives defaults. */
  public static SettingNames of(Plan plan, Class<?> type) {
    return new SettingNames(plan.settings().keySet(), () -> List.of(type));
  }

  /** The union of both sets of settings. */
  public SettingNames and(SettingNames other) {
    Set<String> both = new LinkedHashSet<>(known);
    both.addAll(other.known);
    return new SettingNames(
        both, () -> Stream.concat(code.get().stream(), other.code.get().stream()).toList());
  }

  /** Refuses the first of the given names that the plan cannot read. */
  public void check(Collection<String> given) {
    List<String> unknown = given.stream().filter(name -> !known.contains(name)).toList();
    if (unknown.isEmpty()) {
      return;
    }
    List<Class<?>> classes = code.get();
    StringLiterals strings = new StringLiterals(classes);
    for (String name : unknown) {
      if (!strings.mayReadSetting(name)) {
        Set<String> candidates = new TreeSet<>(known);
        strings.literals().stream().filter(name::equalsIgnoreCase).forEach(candidates::add);
        throw new BadInput(
            Text.plain(
                "Nothing in this run reads the setting '%s'.%s %s"
                    .formatted(
                        Redaction.ofArgument(name),
                        Text.suggestion(name, candidates),
                        advice(!classes.isEmpty()))));
      }
    }
  }

  private String advice(boolean hasCode) {
    if (hasCode) {
      return "Correct or remove it. If the code computes the name, read it from user.settings().";
    }
    return known.isEmpty()
        ? "It uses no settings, so remove it."
        : "Correct or remove it. The settings in use: %s."
            .formatted(Text.list(new TreeSet<>(known)));
  }
}
