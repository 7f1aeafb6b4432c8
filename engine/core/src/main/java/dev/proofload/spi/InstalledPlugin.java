package dev.proofload.spi;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.proofload.BadInput;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A plugin in an installation's {@code lib/plugins/NAME}, as its {@code plugin.properties}
 * describes it. Its jars are in the subfolder {@code jars} once it is built.
 */
record InstalledPlugin(
    Path folder,
    List<String> keys,
    List<String> schemes,
    List<String> packages,
    List<String> counters) {
  private static final String DESCRIPTOR = "plugin.properties";

  static List<InstalledPlugin> allIn(Path plugins) {
    return list(plugins)
        .filter(folder -> Files.isRegularFile(folder.resolve(DESCRIPTOR)))
        .map(InstalledPlugin::read)
        .toList();
  }

  private static InstalledPlugin read(Path folder) {
    Properties descriptor = new Properties();
    try (Reader text = Files.newBufferedReader(folder.resolve(DESCRIPTOR))) {
      descriptor.load(text);
    } catch (IOException e) {
      throw new BadInput("Cannot read the plugin in %s: %s.".formatted(folder, e), e);
    }
    return new InstalledPlugin(
        folder,
        values(descriptor, "keys"),
        values(descriptor, "schemes"),
        values(descriptor, "packages"),
        values(descriptor, "counters"));
  }

  private static List<String> values(Properties descriptor, String key) {
    return Stream.of(descriptor.getProperty(key, "").split(",", -1))
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .toList();
  }

  String name() {
    return String.valueOf(folder.getFileName());
  }

  boolean hasJavaApi() {
    return !packages.isEmpty();
  }

  boolean ownsClass(String className) {
    return packages.stream().anyMatch(name -> className.startsWith(name + "."));
  }

  /** A source spells a package with dots, and a class file with slashes. */
  boolean isUsedBy(String code) {
    return packages.stream()
        .anyMatch(name -> code.contains(name + ".") || code.contains(name.replace('.', '/') + "/"));
  }

  boolean isBuilt() {
    return Files.isDirectory(folder.resolve("jars"));
  }

  List<Path> jars() {
    return list(folder.resolve("jars")).filter(file -> file.toString().endsWith(".jar")).toList();
  }

  /** Runs the script that a clone's launcher leaves beside the plugins. Archives have none. */
  void build() {
    Path script = folder.resolveSibling("build");
    if (!Files.isExecutable(script)) {
      throw new BadInput(
          "This run needs the plugin %s, but %s has no jars. Install Proofload again."
              .formatted(name(), folder));
    }
    // All plugins are built in one copy of the sources, so processes take turns.
    try (FileChannel lock = FileChannel.open(folder.resolveSibling("lock"), CREATE, WRITE)) {
      var unused = lock.lock();
      if (!isBuilt()) {
        Process build =
            new ProcessBuilder(script.toString(), name())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start();
        build.getOutputStream().close();
        build.onExit().join();
      }
    } catch (IOException e) {
      throw new BadInput(
          "Cannot build the plugin %s in %s: %s. Make that folder writable."
              .formatted(name(), folder.getParent(), e),
          e);
    }
    if (!isBuilt()) {
      throw new BadInput("This run needs the plugin %s, whose build failed.".formatted(name()));
    }
  }

  private static Stream<Path> list(Path folder) {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]))
        .map(File::toPath)
        .sorted();
  }
}
