package dev.proofload.agent;

import dev.proofload.timing.Options;
import dev.proofload.timing.recorder.Glob;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/** Which methods some options choose. */
final class Selection {
  /** Generated proxies only pass calls on, and their names change from one start to the next. */
  private static final List<String> GENERATED =
      List.of("$$", ".$Proxy", "$HibernateProxy", "$ByteBuddy$", "$MockitoMock$");

  private static final List<String> UNTOUCHED =
      List.of(
          "java.",
          "jdk.",
          "sun.",
          "$Proxy",
          Agent.class.getPackageName() + ".",
          Marks.PACKAGE + ".");

  private final List<Glob> include;
  private final List<Glob> exclude;
  private final Marks marks;

  Selection(Options options) {
    include = options.include();
    exclude = options.exclude();
    marks = new Marks(options.markers());
  }

  /** A quick test of a class that is about to load, which may be wrongly true. */
  boolean mayTake(ClassLoader loader, String name, byte[] classFile) {
    return isEligible(loader, name) && (isReached(name) || marks.mayApply(loader, classFile));
  }

  /** The same for a class that has been loaded. */
  boolean mayTake(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    String name = type.getName();
    return loader != null
        && isEligible(loader, name)
        && (isReached(name) || marks.mayApply(loader, name.replace('.', '/')));
  }

  List<? extends MethodDescription> among(
      ClassLoader loader,
      byte[] classFile,
      TypeDescription type,
      List<? extends MethodDescription> methods) {
    Set<MethodDescription.SignatureToken> marked =
        marks.mayApply(loader, classFile) ? marks.signatures(type) : Set.of();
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
    return !loader.equals(Selection.class.getClassLoader())
        && !loader.equals(ClassLoader.getPlatformClassLoader())
        && UNTOUCHED.stream().noneMatch(name::startsWith)
        && GENERATED.stream().noneMatch(name::contains);
  }

  private boolean isReached(String name) {
    return include.stream().anyMatch(pattern -> pattern.reaches(name));
  }

  private static boolean matches(List<Glob> any, TypeDescription type, MethodDescription method) {
    String path = type.getName() + "." + method.getName();
    return any.stream().anyMatch(pattern -> pattern.matches(path));
  }
}
