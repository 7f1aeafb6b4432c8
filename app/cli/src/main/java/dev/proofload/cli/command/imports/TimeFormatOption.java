package dev.proofload.cli.command.imports;

import picocli.CommandLine.Option;

/** The {@code --time-format} flag. */
final class TimeFormatOption {
  @Option(
      names = "--time-format",
      paramLabel = "PATTERN",
      description =
          "The timestamps' pattern, as in 'dd/MM/yyyy HH:mm:ss', if it cannot be detected.")
  String pattern = "";
}
