package dev.proofload.cli.options;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Keeps only the last use of each flag that takes one value or none. If picocli sees such a flag
 * twice, it resets the groups of options, and silently drops the flags before it, rules included.
 */
public final class RepeatedFlags {
  private RepeatedFlags() {}

  /** The arguments, without each use of a flag that a later one overrides. */
  public static String[] keepLast(CommandSpec root, String... args) {
    List<List<String>> uses = new ArrayList<>();
    Map<String, Integer> lastUse = new HashMap<>();
    CommandSpec command = root;
    int next = 0;
    while (next < args.length) {
      String arg = args[next];
      OptionSpec flag = command.optionsMap().get(arg);
      int length = flag != null && flag.arity().min() > 0 ? 2 : 1;
      if (arg.equals("--")) {
        length = args.length;
      } else if (flag == null && arg.startsWith("-") && arg.length() > 2) {
        // The value is attached, as in --rate=5 or -XPUT.
        flag = command.optionsMap().get(arg.split("=", 2)[0]);
        OptionSpec letter = command.optionsMap().get(arg.substring(0, 2));
        flag = flag == null && letter != null && letter.arity().min() > 0 ? letter : flag;
      } else if (command.subcommands().containsKey(arg)) {
        command = command.subcommands().get(arg).getCommandSpec();
        lastUse.clear();
      }
      if (flag != null && !flag.isMultiValue()) {
        Integer earlier = lastUse.put(flag.longestName(), uses.size());
        if (earlier != null) {
          uses.set(earlier, List.of());
        }
      }
      uses.add(List.of(args).subList(next, Math.min(next + length, args.length)));
      next += length;
    }
    return uses.stream().flatMap(List::stream).toArray(String[]::new);
  }
}
