package dev.proofload.source;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Scenario;
import dev.proofload.spi.Plugins;
import dev.proofload.store.PlanInputs;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Supplier;

/** A class of the user's that is a {@link Scenario} or a {@code Supplier<Plan>}. */
public record UserClass(Class<?> type) {
  private static final String FIX = "Make it implement Scenario, or Supplier<Plan>.";

  /** Compiles a file in memory. Of several classes in it, the one with its name comes first. */
  public static UserClass compile(Path file) {
    return JavaSource.compile(PlanInputs.file(file)).stream()
        .filter(UserClass::runnable)
        .min(
            Comparator.comparing((Class<?> type) -> !file.endsWith(type.getSimpleName() + ".java"))
                .thenComparing(type -> !Modifier.isPublic(type.getModifiers())))
        .map(UserClass::new)
        .orElseThrow(() -> new BadInput(file + " has no class that can run. " + FIX));
  }

  /** Finds a class through the context class loader. */
  public static UserClass named(String name) {
    try {
      Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
      if (!runnable(type)) {
        throw new BadInput("The class %s cannot run. %s".formatted(name, FIX));
      }
      UserClass found = new UserClass(type);
      // The plan depends on which plugins the class uses, so they cannot wait for their first call.
      Plugins.loadForCode(found.classFile());
      return found;
    } catch (ClassNotFoundException e) {
      throw new BadInput(
          "There is no class %s. Give its full name, and its jar or folder with --classpath."
              .formatted(Text.plain(name)),
          e);
    } catch (LinkageError e) {
      throw unloadable(name, e);
    }
  }

  /** Makes a new instance for each user. */
  public Supplier<Scenario> scenario() {
    if (!Scenario.class.isAssignableFrom(type)) {
      throw new BadInput(type.getName() + " is not a scenario. Make it implement Scenario.");
    }
    Constructor<?> constructor = constructor();
    return () -> (Scenario) create(constructor);
  }

  /** The plan that the class supplies, or else its scenario under the given load. */
  public Plan plan(Load otherwise) {
    if (Scenario.class.isAssignableFrom(type)) {
      return Plan.of(type.getSimpleName(), scenario(), otherwise);
    }
    try {
      if (((Supplier<?>) create(constructor())).get() instanceof Plan plan) {
        return plan;
      }
    } catch (BadInput e) {
      throw e;
    } catch (RuntimeException | LinkageError e) {
      throw threw(e);
    }
    throw new BadInput("%s does not supply a Plan. %s".formatted(type.getName(), FIX));
  }

  /** Whether the class's own code or fields name a type of a package. */
  public boolean uses(String packageName) {
    return classFile().contains(packageName.replace('.', '/') + "/");
  }

  private String classFile() {
    try (InputStream code =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return code == null ? "" : new String(code.readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Constructor<?> constructor() {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new BadInput(
          "%s needs a constructor without parameters. Pass values with --set and user.setting."
              .formatted(type.getName()),
          e);
    } catch (LinkageError e) {
      throw unloadable(type.getName(), e);
    }
  }

  private Object create(Constructor<?> constructor) {
    try {
      return constructor.newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw cause instanceof BadInput bad ? bad : threw(cause);
    }
  }

  private BadInput threw(Throwable cause) {
    String where = "";
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (where.isEmpty() && frame.getClassName().startsWith(type.getName())) {
        where = " at " + frame.getFileName() + ":" + frame.getLineNumber();
      }
    }
    return new BadInput(
        "%s threw%s: %s".formatted(type.getName(), where, Text.plain(cause.toString())), cause);
  }

  public static BadInput unloadable(String name, LinkageError cause) {
    return new BadInput(
        "Cannot load %s: %s. Put all that it needs on --classpath, built for Java %s or earlier."
            .formatted(name, Text.plain(cause.toString()), Runtime.version().feature()),
        cause);
  }

  private static boolean runnable(Class<?> type) {
    return !Modifier.isAbstract(type.getModifiers())
        && (Scenario.class.isAssignableFrom(type) || Supplier.class.isAssignableFrom(type));
  }
}
