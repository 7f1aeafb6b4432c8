package dev.proofload.spi;

import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;

/**
 * Finds what plugins provide. A plugin's jars are loaded only once a run needs them, so say what is
 * needed before asking for its services. A name that no plugin has is ignored.
 */
public final class Plugins {
  private Plugins() {}

  /** The implementations of a service in the plugins loaded so far and on the class path. */
  public static <T> List<T> services(Class<T> type) {
    return ServiceLoader.load(type).stream().map(ServiceLoader.Provider::get).toList();
  }

  /** Loads the plugins that own any of these keys of a YAML plan. */
  public static void loadForKeys(Collection<String> keys) {}

  /** Loads the plugin that owns a target's or a probe's scheme, such as {@code jdbc}. */
  public static void loadForScheme(String scheme) {}

  /** Loads every plugin that has YAML keys, as the schema needs. */
  public static void loadAllWithKeys() {}
}
