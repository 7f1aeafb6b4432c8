package dev.proofload.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import net.bytebuddy.description.annotation.AnnotationSource;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Finds the methods that a marker annotation selects, by reading class files without loading the
 * classes.
 */
final class MarkerAnnotations {
  /**
   * Built from pieces, or shading would relocate it along with the agent's own copy of that
   * package.
   */
  static final String PACKAGE = String.join(".", "dev", "proofload", "timing");

  private final List<String> names;

  /** How each is spelled in a class file, with a character for each byte. */
  private final List<String> descriptors;

  /** For each loader, whether a type or a supertype mentions a marker. */
  private final Map<ClassLoader, Map<String, Boolean>> markedTypes =
      Collections.synchronizedMap(new WeakHashMap<>());

  MarkerAnnotations(List<String> others) {
    names = Stream.concat(Stream.of(PACKAGE + ".Timed"), others.stream()).toList();
    descriptors =
        names.stream()
            .map(name -> "L" + name.replace('.', '/') + ";")
            .map(descriptor -> new String(descriptor.getBytes(UTF_8), ISO_8859_1))
            .toList();
  }

  /** Searches bytes, since it runs for each class that the application loads. */
  boolean mayApply(ClassLoader loader, byte[] classFile) {
    String bytes = new String(classFile, ISO_8859_1);
    if (descriptors.stream().anyMatch(bytes::contains)) {
      return true;
    }
    ClassReader header = OpenedClassReader.of(classFile, true);
    return Stream.concat(
            Stream.ofNullable(header.getSuperName()), Stream.of(header.getInterfaces()))
        .anyMatch(supertype -> mayApply(loader, supertype));
  }

  /** The same for a type that is named as in {@code com/acme/Till}. */
  boolean mayApply(ClassLoader loader, String path) {
    if (path.startsWith("java/")) {
      return false;
    }
    Map<String, Boolean> known =
        markedTypes.computeIfAbsent(loader, key -> new ConcurrentHashMap<>());
    Boolean answer = known.get(path);
    if (answer == null) {
      try (InputStream file = loader.getResourceAsStream(path + ".class")) {
        answer = file != null && mayApply(loader, file.readAllBytes());
      } catch (IOException | RuntimeException e) {
        answer = false; // The loader has been closed, or hides its files.
      }
      known.put(path, answer);
    }
    return answer;
  }

  /** The methods that are marked in a type or its supertypes, as that type would declare them. */
  Set<MethodDescription.SignatureToken> markedSignatures(TypeDescription type) {
    Set<MethodDescription.SignatureToken> marked = new HashSet<>();
    collect(type, true, marked);
    return marked;
  }

  private void collect(TypeDefinition type, boolean own, Set<MethodDescription.SignatureToken> to) {
    if (type.asErasure().getName().startsWith("java.")) {
      return;
    }
    boolean whole = isMarked(type.asErasure());
    for (MethodDescription method : type.getDeclaredMethods()) {
      if ((own || method.isVirtual()) && (whole || isMarked(method))) {
        to.add(method.asSignatureToken());
      }
    }
    for (TypeDefinition supertype :
        Stream.concat(Stream.ofNullable(type.getSuperClass()), type.getInterfaces().stream())
            .toList()) {
      try {
        collect(supertype, false, to);
      } catch (TypePool.Resolution.NoSuchTypeException e) {
        // A type whose file cannot be read has no marks that we could see.
      }
    }
  }

  private boolean isMarked(AnnotationSource source) {
    return source.getDeclaredAnnotations().asTypeNames().stream().anyMatch(names::contains);
  }
}
