package dev.proofload.cli.options;

import picocli.CommandLine.Option;

/** The {@code --json} flag of the commands that give one result. */
public final class JsonOption {
  @Option(names = "--json", description = "Prints the result as JSON, and nothing else, to stdout.")
  boolean json;

  public boolean isSet() {
    return json;
  }
}
