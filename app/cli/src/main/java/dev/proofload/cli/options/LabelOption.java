package dev.proofload.cli.options;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The {@code --label} flag. */
public final class LabelOption {
  @Option(
      names = "--label",
      paramLabel = "NAME=VALUE",
      description = "Marks the run, as with the release under test. Repeats.")
  Map<String, String> labels = new LinkedHashMap<>();

  public Map<String, String> byName() {
    return labels;
  }
}
