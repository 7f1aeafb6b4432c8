package dev.proofload.cli.options;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --markdown} flag. */
public final class MarkdownOption {
  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Writes the verdict and its tables as Markdown, for a CI summary.")
  @Nullable Path file;

  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }
}
