package dev.proofload.agent;

import static net.bytebuddy.matcher.ElementMatchers.none;

import dev.proofload.timing.AgentLog;
import dev.proofload.timing.recorder.MethodRegistry;
import dev.proofload.timing.recorder.TimedMethodName;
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

/** Adds timing code to the selected methods of a class as it loads. It adds no field or method. */
final class TimingTransformer implements ClassFileTransformer {
  private final MethodRegistry registry;
  private final List<MethodSelector> selectors = new CopyOnWriteArrayList<>();

  /** Byte Buddy takes a moment to load, and is not needed until a class is chosen. */
  private static final class LazyByteBuddy {
    static final ByteBuddy BUDDY =
        new ByteBuddy(ClassFileVersion.JAVA_V17)
            .with(TypeValidation.DISABLED)
            .with(Implementation.Context.Disabled.Factory.INSTANCE)
            .ignore(none());

    /** The ids of the methods of the class that this thread is changing. */
    static final ThreadLocal<Map<MethodDescription, Integer>> METHOD_IDS = new ThreadLocal<>();

    static final Advice ADVICE =
        Advice.withCustomMapping()
            .bind(
                TimingAdvice.MethodId.class,
                (Advice.OffsetMapping)
                    (type, method, assigner, arguments, sort) ->
                        Advice.OffsetMapping.Target.ForStackManipulation.of(
                            Objects.requireNonNull(METHOD_IDS.get().get(method))))
            .to(TimingAdvice.class);
  }

  TimingTransformer(MethodRegistry registry) {
    this.registry = registry;
  }

  void add(MethodSelector selector) {
    selectors.add(selector);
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
      for (MethodSelector selector : selectors) {
        if (selector.mayMatch(loader, name, classFile)) {
          return instrument(loader, name, classFile);
        }
      }
    } catch (RuntimeException | LinkageError e) {
      AgentLog.warn(name + " is not timed: " + e + ".");
    }
    return null;
  }

  private byte @Nullable [] instrument(ClassLoader loader, String name, byte[] classFile) {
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
    LazyByteBuddy.METHOD_IDS.set(ids);
    try {
      return LazyByteBuddy.BUDDY
          .decorate(type, files)
          .visit(LazyByteBuddy.ADVICE.on(ids::containsKey))
          .make(types)
          .getBytes();
    } finally {
      LazyByteBuddy.METHOD_IDS.remove();
    }
  }

  private Map<MethodDescription, Integer> register(
      ClassLoader loader, byte[] classFile, TypeDescription type) {
    List<? extends MethodDescription> declared =
        type.getDeclaredMethods().filter(m -> m.isMethod() && !m.isSynthetic() && !m.isBridge());
    Map<String, List<List<String>>> overloads =
        declared.stream()
            .collect(
                Collectors.groupingBy(
                    MethodDescription::getName,
                    Collectors.mapping(TimingTransformer::parameters, Collectors.toList())));
    Map<MethodDescription, Integer> ids = new HashMap<>();
    for (MethodSelector selector : selectors) {
      for (MethodDescription method : selector.select(loader, classFile, type, declared)) {
        List<List<String>> alike = overloads.getOrDefault(method.getName(), List.of());
        int id =
            registry.register(
                TimedMethodName.of(type.getName(), method.getName(), parameters(method), alike));
        if (id == MethodRegistry.FULL) {
          AgentLog.warn(
              "%s is not timed in full: %,d methods already are. Narrow include=…."
                  .formatted(type.getName(), MethodRegistry.MAX_METHODS));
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
