package dev.proofload.plan.spi;

import dev.proofload.Plan;
import java.util.Set;

/** What a plugin has read from the top level of one plan. */
public interface PluginSettings {
  /** Gives the plan the plugin's options and defaults. The plan's own keys are applied later. */
  default Plan applyTo(Plan plan) {
    return plan;
  }

  /**
   * The names of the settings that have an effect on the plan, so that a misspelt {@code --set} is
   * noticed. Override this if the plugin reads a setting other than through a placeholder.
   *
   * @param found the names found so far
   */
  default Set<String> settingsUsed(Set<String> found) {
    return found;
  }
}
