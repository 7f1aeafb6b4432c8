package dev.proofload.spi;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each plugin of an installation its own class loader, so that plugins do not see each
 * other's libraries. As a class loader itself, it shows users' code the plugins with a Java API.
 */
final class InstalledPlugins extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final List<InstalledPlugin> all;
  private final List<PluginLoader> loaded = new CopyOnWriteArrayList<>();

  InstalledPlugins(List<InstalledPlugin> all) {
    super(InstalledPlugins.class.getClassLoader());
    this.all = all;
  }

  List<InstalledPlugin> all() {
    return all;
  }

  /** Loads the plugins that match, building them if need be. Returns whether any was new. */
  boolean load(Predicate<InstalledPlugin> needed) {
    boolean anyNew = false;
    for (InstalledPlugin plugin : all) {
      if (!isLoaded(plugin) && needed.test(plugin)) {
        load(plugin);
        anyNew = true;
      }
    }
    return anyNew;
  }

  private synchronized void load(InstalledPlugin plugin) {
    if (!isLoaded(plugin)) {
      if (!plugin.isBuilt()) {
        plugin.build();
      }
      loaded.add(new PluginLoader(plugin));
    }
  }

  private boolean isLoaded(InstalledPlugin plugin) {
    return loaded.stream().anyMatch(loader -> loader.plugin.equals(plugin));
  }

  /** The class loaders of the plugins loaded so far. */
  Stream<? extends ClassLoader> loaders() {
    return loaded.stream();
  }

  List<Path> visibleJars() {
    return visible().stream().flatMap(loader -> loader.plugin.jars().stream()).toList();
  }

  private List<PluginLoader> visible() {
    return loaded.stream().filter(loader -> loader.plugin.hasJavaApi()).toList();
  }

  /** Loads before it asks its parent, since a plugin may bring the drivers for a JDK package. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    load(plugin -> plugin.ownsClass(name));
    return super.loadClass(name, resolve);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String file = name.replace('.', '/') + ".class";
    for (PluginLoader loader : visible()) {
      if (loader.findResource(file) != null) {
        return loader.loadClass(name);
      }
    }
    throw new ClassNotFoundException(name);
  }

  @Override
  protected @Nullable URL findResource(String name) {
    return visible().stream()
        .map(loader -> loader.findResource(name))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    List<URL> found = new ArrayList<>();
    for (PluginLoader loader : visible()) {
      found.addAll(Collections.list(loader.findResources(name)));
    }
    return Collections.enumeration(found);
  }

  private static final class PluginLoader extends URLClassLoader {
    static {
      registerAsParallelCapable();
    }

    final InstalledPlugin plugin;

    PluginLoader(InstalledPlugin plugin) {
      super(new URL[0], PluginLoader.class.getClassLoader());
      this.plugin = plugin;
      try {
        for (Path jar : plugin.jars()) {
          addURL(jar.toUri().toURL());
        }
      } catch (MalformedURLException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
