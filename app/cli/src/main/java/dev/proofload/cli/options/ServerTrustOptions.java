package dev.proofload.cli.options;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which servers' certificates to accept. */
public final class ServerTrustOptions {
  @Option(
      names = {"-k", "--insecure"},
      description = "Accepts any server certificate.")
  boolean insecure;

  @Option(names = "--cacert", paramLabel = "PEM", description = "The certificates to trust.")
  @Nullable Path cacert;

  public boolean insecure() {
    return insecure;
  }

  public Optional<Path> cacert() {
    return Optional.ofNullable(cacert);
  }
}
