package dev.proofload.cli.options;

import dev.proofload.Plan;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The flags that add rules to the plan's own. */
public final class RuleOptions {
  @ArgGroup(validate = false)
  RequireOption require = new RequireOption();

  @Option(
      names = "--abort-unless",
      paramLabel = "RULE",
      description = "Stops and fails the run once it breaks, as in 'errors < 20%% over 1m'.")
  List<String> abortRules = new ArrayList<>();

  public Plan applyTo(Plan plan) {
    Plan withRules = plan.require(require.rules().toArray(String[]::new));
    for (String rule : abortRules) {
      withRules = withRules.abortUnless(rule);
    }
    return withRules;
  }
}
