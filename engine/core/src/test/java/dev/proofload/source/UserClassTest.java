package dev.proofload.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserClassTest {
  private static final Load LOAD = Load.iterations(1, 1);
  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void compilesAFileOfAnyNameWithTheSourcesThatItUses() throws IOException {
    write("shop/util/Names.java", "package shop.util; public class Names { public int n = 7; }");
    write("shop/Base.java", "package shop; class Base extends shop.util.Names {}");
    Path file =
        write(
            "shop/01 first.java",
            """
                \ufeffpackage shop;\r
                class Helper {}
                public class Visit extends Base implements dev.proofload.Scenario {
                  public void run(dev.proofload.User user) {}
                  public String toString() { return "é" + n; }
                }
                """);
    var part = UserClass.compile(file).plan(LOAD).parts().getFirst();
    assertThat(part.name()).isEqualTo("Visit");
    assertThat(part.scenario().get()).hasToString("é7").isNotSameAs(part.scenario().get());
    assertThat(folder).isDirectoryNotContaining("glob:**.class");
  }

  @Test
  void showsJavacsErrorWithItsLineAndCaret() throws IOException {
    Path file = write("Bad.java", "class Bad {\n  int n = missing;\n}");
    assertThatThrownBy(() -> UserClass.compile(file))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("Bad.java:2: error: cannot find symbol")
        .hasMessageContaining("  int n = missing;\n          ^");
  }

  @Test
  void namesTheLineAtWhichASupplierThrew() throws IOException {
    Path file =
        write(
            "Plans.java",
            """
            class Plans implements java.util.function.Supplier<dev.proofload.Plan> {
              public dev.proofload.Plan get() { throw new IllegalStateException("no plan"); }
            }
            """);
    assertThatThrownBy(() -> UserClass.compile(file).plan(LOAD))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("Plans.java:2", "no plan");
  }

  @Test
  void refusesWhatCannotRun() throws IOException {
    Path empty = write("Empty.java", "");
    assertThatThrownBy(() -> UserClass.compile(empty)).hasMessageContaining("implement Scenario");
    assertThatThrownBy(() -> UserClass.compile(folder.resolve("No.java")))
        .hasMessageContaining("no such file");
    assertThatThrownBy(() -> UserClass.named("java.lang.String"))
        .hasMessageContaining("implement Scenario");
    assertThatThrownBy(() -> UserClass.named("no.Such")).hasMessageContaining("--classpath");
    assertThatThrownBy(() -> ClassPath.of(List.of(folder + "/no.jar")))
        .hasMessageContaining("no such file");
  }
}
