package dev.proofload.junit;

import dev.proofload.BadInput;
import dev.proofload.source.UserClass;
import dev.proofload.text.Text;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;

/**
 * A class, {@code class#method} or package.
 *
 * @param type null for a package
 * @param method empty for all
 */
record TestSelector(String name, @Nullable Class<?> type, String method) {
  private static final Pattern SYNTAX =
      Pattern.compile("\\p{javaJavaIdentifierPart}++(\\.\\p{javaJavaIdentifierPart}++)*+(#.+)?");

  static TestSelector of(String text, ClassLoader loader) {
    if (!SYNTAX.matcher(text).matches() || text.endsWith(".java")) {
      throw new BadInput(
          "'%s' selects no tests. Give a compiled class, class#method or package, as in com.acme.ShopTest#pay."
              .formatted(Text.plain(text)));
    }
    String[] parts = text.split("#", 2);
    String method = parts.length == 1 ? "" : parts[1].replaceFirst("\\(.*\\)$", "");
    return new TestSelector(parts[0], find(parts[0], loader), method);
  }

  DiscoverySelector discovery() {
    return type == null
        ? DiscoverySelectors.selectPackage(name)
        : DiscoverySelectors.selectClass(type);
  }

  /** Whether it covers a test, given the classes that the test is in, the outermost first. */
  boolean covers(List<Class<?>> classes, MethodSource test) {
    if (type == null) {
      return method.isEmpty() && classes.getFirst().getName().startsWith(name + ".");
    }
    return method.isEmpty()
        ? classes.contains(type)
        : classes.getLast().equals(type) && method.equals(test.getMethodName());
  }

  BadInput noMatchError(List<String> methods) {
    if (type == null) {
      return new BadInput(
          "There is no class %s, and no package of that name has JUnit 5 or 6 tests. Give the full name, and its jar or folder with --classpath."
              .formatted(name));
    } else if (methods.isEmpty()) {
      return new BadInput(
          "%s has no JUnit 5 or 6 tests. Give a class with org.junit.jupiter.api.Test methods."
              .formatted(name));
    }
    return new BadInput(
        "%s has no test '%s'. Its tests are: %s."
            .formatted(name, Text.plain(method), Text.list(methods)));
  }

  private static @Nullable Class<?> find(String name, ClassLoader loader) {
    try {
      Class<?> type = Class.forName(name, false, loader);
      var unused = type.getDeclaredMethods(); // Reports a missing class, which JUnit would hide.
      return type;
    } catch (ClassNotFoundException e) {
      int dot = name.lastIndexOf('.');
      return dot < 0 ? null : find(name.substring(0, dot) + "$" + name.substring(dot + 1), loader);
    } catch (LinkageError e) {
      throw UserClass.unloadable(name, e);
    }
  }
}
