package dev.proofload.spi;

import dev.proofload.Load;
import dev.proofload.Plan;
import java.util.List;
import java.util.Optional;

/** A plugin's targets: what {@code proofload run SCHEME://…} runs, with no plan file or code. */
public interface TargetProvider {
  /** In lower case, without the colon. */
  String scheme();

  /**
   * Checks the targets and builds their plan. It sends nothing, since each node calls it too.
   *
   * @param targets one URL with its scheme, or each value of a flag that repeats
   * @param load the default, which the command's flags then change
   * @throws dev.proofload.BadInput if a target is malformed
   */
  Plan plan(List<String> targets, Load load);

  /** Loads the plugin that owns a scheme, if there is one. */
  static Optional<TargetProvider> forScheme(String scheme) {
    Plugins.loadForScheme(scheme);
    return Plugins.services(TargetProvider.class).stream()
        .filter(provider -> provider.scheme().equals(scheme))
        .findFirst();
  }
}
