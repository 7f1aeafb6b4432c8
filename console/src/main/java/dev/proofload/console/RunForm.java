package dev.proofload.console;

import dev.proofload.BadInput;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The page's form as arguments of {@code run}. It has no way to spell a flag that takes a file. */
final class RunForm {
  private static final List<String> SINGLE =
      List.of("users", "rate", "duration", "iterations", "think", "warmup");
  private static final List<String> ONE_A_LINE = List.of("set", "require");
  private static final Pattern URL = Pattern.compile("(?is)[a-z]+://.*");

  private RunForm() {}

  static List<String> arguments(Fields form, Folder folder) {
    List<String> arguments = new ArrayList<>(List.of("--within=" + folder.real()));
    for (String flag : SINGLE) {
      if (!form.get(flag).isBlank()) {
        arguments.add("--" + flag + "=" + form.get(flag).strip());
      }
    }
    for (String flag : ONE_A_LINE) {
      form.get(flag)
          .lines()
          .filter(line -> !line.isBlank())
          .forEach(line -> arguments.add("--" + flag + "=" + line.strip()));
    }
    String target = form.get("target").strip();
    if (target.isEmpty()) {
      throw new BadInput("There is nothing to run. Choose a plan or a scenario, or type a URL.");
    } else if (target.matches("(?is)(?!.*://).*\\.ini")) {
      // The files that it names are not held to the folder.
      throw new BadInput("The console does not start .ini files. Use proofload soak with --ui.");
    }
    arguments.add("--");
    arguments.add(URL.matcher(target).matches() ? target : folder.resolve(target).toString());
    return arguments;
  }
}
