package dev.proofload.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proofload.BadInput;
import dev.proofload.spi.Plugins;
import dev.proofload.store.FileErrors;
import dev.proofload.store.PlanInputs;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The user's own jars and class folders. As the context class loader, it serves javac too. */
public final class ClassPath extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final List<Path> entries = new ArrayList<>();

  private ClassPath() {
    super(new URL[0], Thread.currentThread().getContextClassLoader());
  }

  /** Reads paths as {@code java -cp} does, {@code lib/*} included, but refuses a missing one. */
  public static ClassPath of(List<String> paths) {
    ClassPath loader = new ClassPath();
    for (String entry : String.join(File.pathSeparator, paths).split(File.pathSeparator, -1)) {
      try {
        for (Path path : expand(entry)) {
          loader.entries.add(path.toRealPath());
          loader.addURL(path.toRealPath().toUri().toURL());
        }
      } catch (IOException e) {
        throw new BadInput(
            "Cannot use %s on the class path: %s. Give --classpath jars or folders of classes."
                .formatted(entry, FileErrors.of(e)),
            e);
      }
    }
    if (Plugins.codeMayNeedABuild()) {
      loader.entries.forEach(ClassPath::loadPluginsUsedIn);
    }
    return loader;
  }

  /**
   * A class loads its plugin on first use anyway. But if that meant a build, the build would fall
   * inside an iteration and be measured as latency. So all classes are searched before the run.
   */
  private static void loadPluginsUsedIn(Path entry) {
    try (FileSystem jar = Files.isDirectory(entry) ? null : FileSystems.newFileSystem(entry);
        Stream<Path> files = Files.walk(jar == null ? entry : jar.getPath("/"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        Plugins.loadForCode(new String(Files.readAllBytes(file), ISO_8859_1));
      }
    } catch (IOException | UncheckedIOException | ProviderNotFoundException e) {
      // Like java -cp, ignore an entry that cannot be read. A class that is missing is reported.
    }
  }

  /** Everything that a loader sees, as a class path for javac. */
  static String visibleTo(ClassLoader loader) {
    StringBuilder all = new StringBuilder(System.getProperty("java.class.path"));
    Plugins.loadedJars().forEach(jar -> all.append(File.pathSeparator).append(jar));
    for (ClassLoader next = loader; next != null; next = next.getParent()) {
      if (next instanceof ClassPath own) {
        own.entries.forEach(entry -> all.append(File.pathSeparator).append(entry));
      }
    }
    return all.toString();
  }

  private static List<Path> expand(String entry) throws IOException {
    if (!entry.endsWith("*")) {
      return entry.isEmpty() ? List.of() : List.of(PlanInputs.file(Path.of(entry)));
    }
    try (Stream<Path> files =
        Files.list(PlanInputs.locate(Path.of(entry.substring(0, entry.length() - 1))))) {
      return files
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
          .sorted()
          .map(PlanInputs::file)
          .toList();
    }
  }
}
