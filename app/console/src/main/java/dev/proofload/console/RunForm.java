package dev.proofload.console;

import dev.proofload.BadInput;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Turns the page's form into arguments of {@code run}. It cannot produce a flag that takes a file.
 */
final class RunForm {
  private static final List<String> SINGLE_FLAGS =
      List.of("users", "rate", "duration", "iterations", "think", "warmup");
  private static final List<String> REPEATED_FLAGS = List.of("set", "require");
  private static final Pattern URL = Pattern.compile("(?is)[a-z]+://.*");

  private RunForm() {}

  static List<String> arguments(FormFields form, ConsoleRoot folder) {
    List<String> arguments = new ArrayList<>(List.of("--within=" + folder.realPath()));
    for (String flag : SINGLE_FLAGS) {
      if (!form.get(flag).isBlank()) {
        arguments.add("--" + flag + "=" + form.get(flag).strip());
      }
    }
    for (String flag : REPEATED_FLAGS) {
      form.get(flag)
          .lines()
          .filter(line -> !line.isBlank())
          .forEach(line -> arguments.add("--" + flag + "=" + line.strip()));
    }
    String target = form.get("target").strip();
    if (target.isEmpty()) {
      throw new BadInput("There is nothing to run. Choose a plan or a scenario, or type a URL.");
    } else if (target.matches("(?is)(?!.*://).*\\.ini")) {
      // The files that an .ini file names are not confined to the console's folder.
      throw new BadInput("The console does not start .ini files. Use proofload soak with --ui.");
    }
    arguments.add("--");
    arguments.add(URL.matcher(target).matches() ? target : folder.resolve(target).toString());
    return arguments;
  }
}
