package dev.proofload.agent;

import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.recorder.MethodPattern;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/** Selects the methods to time, according to the agent's options. */
final class MethodSelector {
  /** Generated proxies only pass calls on, and their names change from one start to the next. */
  private static final List<String> GENERATED_NAME_PARTS =
      List.of("$$", ".$Proxy", "$HibernateProxy", "$ByteBuddy$", "$MockitoMock$");

  private static final List<String> EXCLUDED_PREFIXES =
      List.of(
          "java.",
          "jdk.",
          "sun.",
          "$Proxy",
          Agent.class.getPackageName() + ".",
          MarkerAnnotations.PACKAGE + ".");

  private final List<MethodPattern> include;
  private final List<MethodPattern> exclude;
  private final MarkerAnnotations markers;

  MethodSelector(AgentOptions options) {
    include = options.include();
    exclude = options.exclude();
    markers = new MarkerAnnotations(options.markers());
  }

  /** A quick test of a class that is about to load. It can give false positives. */
  boolean mayMatch(ClassLoader loader, String name, byte[] classFile) {
    return isEligible(loader, name) && (mayBeIncluded(name) || markers.mayApply(loader, classFile));
  }

  /** The same for a class that has been loaded. */
  boolean mayMatch(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    String name = type.getName();
    return loader != null
        && isEligible(loader, name)
        && (mayBeIncluded(name) || markers.mayApply(loader, name.replace('.', '/')));
  }

  List<? extends MethodDescription> select(
      ClassLoader loader,
      byte[] classFile,
      TypeDescription type,
      List<? extends MethodDescription> methods) {
    Set<MethodDescription.SignatureToken> marked =
        markers.mayApply(loader, classFile) ? markers.markedSignatures(type) : Set.of();
    return methods.stream()
        .filter(method -> !method.isAbstract() && !method.isNative())
        .filter(method -> !matches(exclude, type, method))
        .filter(
            method ->
                matches(include, type, method)
                    || (!marked.isEmpty() && marked.contains(method.asSignatureToken())))
        .toList();
  }

  private boolean isEligible(ClassLoader loader, String name) {
    return !loader.equals(MethodSelector.class.getClassLoader())
        && !loader.equals(ClassLoader.getPlatformClassLoader())
        && EXCLUDED_PREFIXES.stream().noneMatch(name::startsWith)
        && GENERATED_NAME_PARTS.stream().noneMatch(name::contains);
  }

  private boolean mayBeIncluded(String name) {
    return include.stream().anyMatch(pattern -> pattern.mayMatchClass(name));
  }

  private static boolean matches(
      List<MethodPattern> any, TypeDescription type, MethodDescription method) {
    String path = type.getName() + "." + method.getName();
    return any.stream().anyMatch(pattern -> pattern.matches(path));
  }
}
