package dev.proofload.source;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import org.jspecify.annotations.Nullable;

/** Keeps javac's output in memory and loads it, so that nothing is written beside the sources. */
final class CompiledClasses extends ClassLoader {
  private final Map<String, ByteArrayOutputStream> compiled = new ConcurrentHashMap<>();

  CompiledClasses(ClassLoader parent) {
    super(parent);
  }

  JavaFileManager collectingFrom(JavaFileManager files) {
    return new ForwardingJavaFileManager<>(files) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:///class"), kind) {
          @Override
          public OutputStream openOutputStream() {
            return compiled.computeIfAbsent(name, key -> new ByteArrayOutputStream());
          }
        };
      }

      @Override
      public boolean contains(Location location, FileObject file) {
        return true;
      }
    };
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    ByteArrayOutputStream code = compiled.get(name.replaceFirst("\\.class$", "").replace('/', '.'));
    return code == null
        ? super.getResourceAsStream(name)
        : new ByteArrayInputStream(code.toByteArray());
  }

  /** What was just compiled comes before an older build of it on the class path. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    ByteArrayOutputStream code = compiled.get(name);
    if (code == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : defineClass(name, code.toByteArray(), 0, code.size());
    }
  }
}
