package dev.proofload.spi;

import dev.proofload.BadInput;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * Finds what plugins provide. A plugin's jars are loaded only once a run needs them, so say what is
 * needed before asking for its services. A name that no plugin has is ignored.
 *
 * <p>A plugin on the class path, or on the user's {@code --classpath}, is always loaded.
 */
public final class Plugins {
  private static final InstalledPlugins INSTALLED =
      new InstalledPlugins(
          libFolder().map(lib -> InstalledPlugin.allIn(lib.resolve("plugins"))).orElse(List.of()));

  private Plugins() {}

  /** The implementations of a service in the plugins loaded so far and on the class path. */
  public static <T> List<T> services(Class<T> type) {
    Map<Class<?>, T> byClass = new LinkedHashMap<>();
    try {
      Stream.concat(Stream.of(contextOrOwnLoader()), INSTALLED.loaders())
          .flatMap(loader -> ServiceLoader.load(type, loader).stream())
          .forEach(provider -> byClass.computeIfAbsent(provider.type(), key -> provider.get()));
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new BadInput(
          "Cannot load a plugin: %s. Put all that it needs on --classpath, built for this version of Proofload."
              .formatted(e.getCause() == null ? e : e.getMessage() + ": " + e.getCause()),
          e);
    }
    return List.copyOf(byClass.values());
  }

  /** Loads the plugin with this name. */
  public static void load(String name) {
    INSTALLED.load(plugin -> plugin.name().equals(name));
  }

  /** Loads the plugins that own any of these keys of a YAML plan. */
  public static void loadForKeys(Collection<String> keys) {
    INSTALLED.load(plugin -> !Collections.disjoint(plugin.keys(), keys));
  }

  /** Loads the plugin that owns a target's or a probe's scheme, such as {@code jdbc}. */
  public static void loadForScheme(String scheme) {
    INSTALLED.load(plugin -> plugin.schemes().stream().anyMatch(scheme::equalsIgnoreCase));
  }

  /** Loads every plugin that has YAML keys, as the schema needs. */
  public static void loadAllWithKeys() {
    INSTALLED.load(plugin -> !plugin.keys().isEmpty());
  }

  /**
   * Loads the plugins whose packages a Java source or a class file names.
   *
   * @return whether that loaded a plugin that was not loaded before
   */
  public static boolean loadForCode(String code) {
    return INSTALLED.load(plugin -> plugin.isUsedBy(code));
  }

  /** Whether code could need a plugin that must be built first, which only happens in a clone. */
  public static boolean codeMayNeedABuild() {
    return INSTALLED.all().stream().anyMatch(plugin -> plugin.hasJavaApi() && !plugin.isBuilt());
  }

  /**
   * The parent for the class loaders of users' code. It sees Proofload and every plugin with a Java
   * API, and loads such a plugin when one of its classes is first asked for.
   */
  public static ClassLoader classLoader() {
    return INSTALLED;
  }

  /** The jars that {@link #classLoader} has added to the class path so far. */
  public static List<Path> loadedJars() {
    return INSTALLED.visibleJars();
  }

  /** The folder with Proofload's own jars, unless it does not run from jar files. */
  public static Optional<Path> libFolder() {
    try {
      // A class from the class cache of an installation that was moved has no code source.
      URL own = Objects.requireNonNull(Plugins.class.getResource("Plugins.class"));
      return own.openConnection() instanceof JarURLConnection jar
              && jar.getJarFileURL().getProtocol().equals("file")
          ? Optional.ofNullable(Path.of(jar.getJarFileURL().toURI()).getParent())
          : Optional.empty();
    } catch (IOException | URISyntaxException e) {
      return Optional.empty();
    }
  }

  /** Whether an installed plugin lists this counter, so that a rule on it loads no jars. */
  static boolean declaresCounter(String name) {
    return INSTALLED.all().stream().anyMatch(plugin -> plugin.counters().contains(name));
  }

  /** In an application, the context class loader may be one that does not see Proofload. */
  private static ClassLoader contextOrOwnLoader() {
    ClassLoader own = Plugins.class.getClassLoader();
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    for (ClassLoader next = context; next != null; next = next.getParent()) {
      if (next.equals(own)) {
        return context;
      }
    }
    return own;
  }
}
