package dev.proofload.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.proofload.BadInput;
import dev.proofload.Mix;
import dev.proofload.Plan;
import dev.proofload.Secrets;
import dev.proofload.StateTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** API, SPI and internals are told apart by package. */
class PackageRulesTest {
  private static final String API = "dev.proofload";
  private static final String SPI = "dev.proofload.spi";
  private static final Path ROOT = Path.of("../..");
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .importUrl(Plan.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void theApiExposesOnlyItselfAndTheJdk() {
    Set<String> exposed = exposedBy(API);
    assertThat(exposed).contains("dev.proofload.Plan exposes dev.proofload.Probe");
    assertThat(exposed)
        .allMatch(line -> line.matches("\\S+ exposes (java\\.|dev\\.proofload\\.[A-Z]).*"));
  }

  @Test
  void theSpiExposesNoLibrary() {
    Set<String> exposed = exposedBy(SPI);
    assertThat(exposed).contains("dev.proofload.spi.RunKind exposes java.util.Map");
    assertThat(exposed).allMatch(line -> line.matches("\\S+ exposes (java|dev\\.proofload)\\..*"));
  }

  @Test
  void neitherTheApiNorTheSpiDependsOnTheEngine() {
    noClasses()
        .that()
        .resideInAnyPackage(API, SPI)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.proofload.engine..",
            "dev.proofload.distributed..",
            "dev.proofload.rules..",
            "dev.proofload.runfolder..",
            "dev.proofload.local..")
        .check(CORE);
  }

  /**
   * The only cycles allowed go through four classes of the API, which stay there because users
   * import them. They count as two packages of their own: {@link BadInput} and {@link Secrets} lie
   * below the helpers that the API calls, and {@link Mix} and {@link StateTable} are built on the
   * SPI.
   */
  @Test
  void corePackagesFormNoCycle() {
    SliceAssignment packages =
        new SliceAssignment() {
          @Override
          public SliceIdentifier getIdentifierOf(JavaClass type) {
            if (!CORE.contain(type.getName())) {
              return SliceIdentifier.ignore();
            } else if (belongToAnyOf(BadInput.class, Secrets.class).test(type)) {
              return SliceIdentifier.of("BadInput and Secrets");
            } else if (belongToAnyOf(Mix.class, StateTable.class).test(type)) {
              return SliceIdentifier.of("Mix and StateTable");
            }
            return SliceIdentifier.of(type.getPackageName());
          }

          @Override
          public String getDescription() {
            return "core's packages";
          }
        };
    slices().assignedFrom(packages).should().beFreeOfCycles().check(CORE);
  }

  @Test
  void everyPackageSaysWhetherItIsApiSpiOrInternal() throws IOException {
    Set<Path> packages = new TreeSet<>();
    var modules =
        Pattern.compile("<module>(.*?)</module>")
            .matcher(Files.readString(ROOT.resolve("pom.xml")));
    while (modules.find()) {
      Path sources = ROOT.resolve(modules.group(1)).resolve("src/main/java");
      if (Files.isDirectory(sources)) {
        try (Stream<Path> files = Files.walk(sources)) {
          files.filter(Files::isRegularFile).forEach(file -> packages.add(file.getParent()));
        }
      }
    }
    assertThat(packages)
        .contains(ROOT.resolve("engine/core/src/main/java/dev/proofload/spi"))
        .allSatisfy(
            folder ->
                assertThat(folder.resolve("package-info.java"))
                    .content()
                    .containsPattern("<p>(API|SPI|Internal)\\b"));
  }

  /** A line for each type, type arguments included, in the package's public signatures. */
  private static Set<String> exposedBy(String packageName) {
    Set<String> lines = new TreeSet<>();
    for (JavaClass type : CORE) {
      if (type.getPackageName().equals(packageName) && isVisible(type)) {
        signatureTypes(type).stream()
            .flatMap(each -> each.getAllInvolvedRawTypes().stream())
            .map(JavaClass::getBaseComponentType)
            .filter(used -> !used.isPrimitive())
            .forEach(used -> lines.add(type.getName() + " exposes " + used.getName()));
      }
    }
    return lines;
  }

  private static List<JavaType> signatureTypes(JavaClass type) {
    List<JavaType> types = new ArrayList<>(type.getInterfaces());
    type.getSuperclass().ifPresent(types::add);
    types.addAll(type.getTypeParameters());
    type.getFields().stream()
        .filter(PackageRulesTest::isVisible)
        .forEach(field -> types.add(field.getType()));
    for (var method : type.getCodeUnits()) {
      if (isVisible(method)) {
        types.add(method.getReturnType());
        types.addAll(method.getParameterTypes());
        types.addAll(method.getExceptionTypes());
      }
    }
    return types;
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }
}
