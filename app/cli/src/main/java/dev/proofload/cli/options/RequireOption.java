package dev.proofload.cli.options;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --require} flag. */
public final class RequireOption {
  @Option(
      names = "--require",
      paramLabel = "RULE",
      description =
          "Must hold for a pass, as in 'p99 < 200ms' or 'login: errors < 0.1%%'. Repeats.")
  List<String> rules = new ArrayList<>();

  public List<String> rules() {
    return rules;
  }
}
