package dev.proofload.agent;

import static net.bytebuddy.matcher.ElementMatchers.none;

import dev.proofload.timing.Complaints;
import dev.proofload.timing.recorder.Catalog;
import dev.proofload.timing.recorder.Name;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * Puts the stopwatch into the chosen methods of a class as it loads. It adds no field or method.
 */
final class Weaver implements ClassFileTransformer {
  private final Catalog catalog;
  private final List<Selection> selections = new CopyOnWriteArrayList<>();

  /** Byte Buddy takes a moment to load, and is not needed until a class is chosen. */
  private static final class Tools {
    static final ByteBuddy BUDDY =
        new ByteBuddy(ClassFileVersion.JAVA_V17)
            .with(TypeValidation.DISABLED)
            .with(Implementation.Context.Disabled.Factory.INSTANCE)
            .ignore(none());

    /** The numbers of the methods of the class that this thread is changing. */
    static final ThreadLocal<Map<MethodDescription, Integer>> IDS = new ThreadLocal<>();

    static final Advice STOPWATCH =
        Advice.withCustomMapping()
            .bind(
                Stopwatch.Id.class,
                (Advice.OffsetMapping)
                    (type, method, assigner, arguments, sort) ->
                        Advice.OffsetMapping.Target.ForStackManipulation.of(
                            Objects.requireNonNull(IDS.get().get(method))))
            .to(Stopwatch.class);
  }

  Weaver(Catalog catalog) {
    this.catalog = catalog;
  }

  void add(Selection selection) {
    selections.add(selection);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String path,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (loader == null || path == null) {
      return null;
    }
    String name = path.replace('/', '.');
    try {
      for (Selection selection : selections) {
        if (selection.mayTake(loader, name, classFile)) {
          return weave(loader, name, classFile);
        }
      }
    } catch (RuntimeException | LinkageError e) {
      Complaints.say(name + " is not timed: " + e + ".");
    }
    return null;
  }

  private byte @Nullable [] weave(ClassLoader loader, String name, byte[] classFile) {
    ClassFileLocator files =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, classFile),
            ClassFileLocator.ForClassLoader.of(loader),
            ClassFileLocator.ForClassLoader.ofPlatformLoader());
    TypePool types = TypePool.Default.WithLazyResolution.of(files);
    TypeDescription type = types.describe(name).resolve();
    Map<MethodDescription, Integer> ids = register(loader, classFile, type);
    if (ids.isEmpty()) {
      return null;
    }
    Tools.IDS.set(ids);
    try {
      return Tools.BUDDY
          .decorate(type, files)
          .visit(Tools.STOPWATCH.on(ids::containsKey))
          .make(types)
          .getBytes();
    } finally {
      Tools.IDS.remove();
    }
  }

  private Map<MethodDescription, Integer> register(
      ClassLoader loader, byte[] classFile, TypeDescription type) {
    List<? extends MethodDescription> written =
        type.getDeclaredMethods().filter(m -> m.isMethod() && !m.isSynthetic() && !m.isBridge());
    Map<String, List<List<String>>> overloads =
        written.stream()
            .collect(
                Collectors.groupingBy(
                    MethodDescription::getName,
                    Collectors.mapping(Weaver::parameters, Collectors.toList())));
    Map<MethodDescription, Integer> ids = new HashMap<>();
    for (Selection selection : selections) {
      for (MethodDescription method : selection.among(loader, classFile, type, written)) {
        List<List<String>> alike = overloads.getOrDefault(method.getName(), List.of());
        int id =
            catalog.register(Name.of(type.getName(), method.getName(), parameters(method), alike));
        if (id == Catalog.FULL) {
          Complaints.say(
              "%s is not timed in full: %,d methods already are. Narrow include=…."
                  .formatted(type.getName(), Catalog.MOST));
          return ids;
        }
        ids.put(method, id);
      }
    }
    return ids;
  }

  private static List<String> parameters(MethodDescription method) {
    return method.getParameters().asTypeList().asErasures().stream()
        .map(TypeDescription::getActualName)
        .toList();
  }
}
