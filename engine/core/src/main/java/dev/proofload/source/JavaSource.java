package dev.proofload.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.proofload.BadInput;
import dev.proofload.spi.Plugins;
import dev.proofload.store.FileErrors;
import dev.proofload.store.PlanInputs;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a source file, and the files beside it that it uses, against the context loader. */
final class JavaSource {
  private static final int MAX_BYTES = 16 << 20;

  private JavaSource() {}

  /** The file's top-level classes, not yet initialised. */
  static List<Class<?>> compile(Path file) {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new BadInput(
          "Cannot compile %s: this Java has no compiler. Run on a JDK, or use --class."
              .formatted(file));
    }
    ClassLoader parent = Thread.currentThread().getContextClassLoader();
    CompiledClasses classes = new CompiledClasses(parent);
    try (JavaFileManager files =
        classes.collectingFrom(javac.getStandardFileManager(null, null, UTF_8))) {
      List<JavaFileObject> source = List.of(read(file));
      Plugins.loadForCode(source.getFirst().getCharContent(true).toString());
      var parser = (JavacTask) javac.getTask(Writer.nullWriter(), files, null, null, null, source);
      CompilationUnitTree unit = parser.parse().iterator().next();
      String packageName = Objects.toString(unit.getPackageName(), "");
      List<String> options =
          new ArrayList<>(List.of("-proc:none", "-g", "-parameters", "-nowarn", "-Xprefer:source"));
      options.addAll(List.of("-Xmaxerrs", "10", "-classpath", ClassPath.visibleTo(parent)));
      options.addAll(List.of("-sourcepath", root(file, packageName).toString()));
      StringWriter errors = new StringWriter();
      var task = (JavacTask) javac.getTask(errors, files, null, options, null, source);
      SourcesRead sourcesRead = new SourcesRead();
      task.addTaskListener(sourcesRead);
      boolean compiled = task.call();
      // Only now is it known which other files the source uses, and so which plugins they need.
      boolean morePlugins = Plugins.loadForCode(sourcesRead.text.toString() + errors);
      if (!compiled && morePlugins) {
        return compile(file);
      } else if (!compiled) {
        throw new BadInput(
            file
                + " does not compile:\n"
                + errors.toString().lines().map(Text::plain).collect(Collectors.joining("\n")));
      }
      List<Class<?>> types = new ArrayList<>();
      for (var declaration : unit.getTypeDecls()) {
        if (declaration instanceof ClassTree type) {
          String name = (packageName.isEmpty() ? "" : packageName + ".") + type.getSimpleName();
          types.add(classes.loadClass(name));
        }
      }
      return types;
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new BadInput("Cannot load the class in %s: %s.".formatted(file, e), e);
    }
  }

  /** The files beside it that the compiler reads are inputs too. */
  private static final class SourcesRead implements TaskListener {
    final StringBuilder text = new StringBuilder();

    @Override
    public void started(TaskEvent event) {
      if (event.getKind() == TaskEvent.Kind.PARSE
          && "file".equals(event.getSourceFile().toUri().getScheme())) {
        PlanInputs.file(Path.of(event.getSourceFile().toUri()));
      }
    }

    @Override
    public void finished(TaskEvent event) {
      if (event.getKind() == TaskEvent.Kind.PARSE) {
        text.append(event.getCompilationUnit());
      }
    }
  }

  /** The folder that holds the file's package, or the file's folder if its path does not match. */
  private static Path root(Path file, String packageName) {
    Path folder = file.toAbsolutePath().resolveSibling("").normalize();
    Path packagePath = Path.of(packageName.replace('.', '/'));
    return packageName.isEmpty() || !folder.endsWith(packagePath)
        ? folder
        : folder.resolve("../".repeat(packagePath.getNameCount())).normalize();
  }

  private static JavaFileObject read(Path file) throws IOException {
    if (Files.size(file) > MAX_BYTES) {
      throw new BadInput(file + " is larger than 16 MB. Move its data to a feed.");
    }
    String text = Files.readString(file).replaceFirst("^\ufeff", "");
    return new SimpleJavaFileObject(file.toUri(), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }

      @Override
      public String getName() {
        return file.toString();
      }

      @Override
      public boolean isNameCompatible(String simpleName, Kind kind) {
        // Any file name will do, as for the java launcher.
        return !simpleName.endsWith("-info");
      }
    };
  }
}
