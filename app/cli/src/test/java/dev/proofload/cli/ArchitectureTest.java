package dev.proofload.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Dependencies point one way. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("dev.proofload");

  /** What each module may use besides core. Any other package is core's. */
  private static final Map<String, Set<String>> ARROWS =
      Map.ofEntries(
          Map.entry("importers", Set.of("plan", "http")),
          Map.entry(
              "cli",
              Set.of(
                  "soak",
                  "timing",
                  "importers",
                  "probes",
                  "analysis",
                  "plan",
                  "console",
                  "cluster",
                  "report",
                  "demo",
                  "http")),
          Map.entry("console", Set.of("report", "analysis")),
          Map.entry("plan", Set.of("soak", "probes")),
          Map.entry("demo", Set.of("http", "timing")),
          Map.entry("report", Set.of("analysis")),
          Map.entry("soak", Set.of("probes", "analysis")),
          Map.entry("probes", Set.of("timing")),
          Map.entry("cluster", Set.of()),
          Map.entry("timing", Set.of()),
          Map.entry("junit", Set.of()),
          Map.entry("analysis", Set.of()),
          Map.entry("http", Set.of("plan")),
          Map.entry("jdbc", Set.of("plan")));

  private static String module(JavaClass type) {
    String name = type.getPackageName().replaceFirst("^dev\\.proofload\\.(\\w+).*", "$1");
    return type.getName().startsWith("dev.proofload.") && ARROWS.containsKey(name) ? name : "core";
  }

  @Test
  void modulesUseOnlyThoseThatTheirArrowsPointAt() {
    Set<String> seen = new TreeSet<>();
    Set<String> wrong = new TreeSet<>();
    for (JavaClass type : PRODUCT) {
      for (var use : type.getDirectDependenciesFromSelf()) {
        String from = module(type);
        String to = module(use.getTargetClass());
        seen.add(from + " > " + to);
        if (!to.equals("core")
            && !to.equals(from)
            && !ARROWS.getOrDefault(from, Set.of()).contains(to)) {
          wrong.add(use.getDescription());
        }
      }
    }
    assertThat(seen).contains("cli > report", "http > core");
    assertThat(wrong).isEmpty();
  }

  @Test
  void nothingThatMakesAMetricReadsTheWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..engine..",
            "..metrics..",
            "..rules..",
            "..analysis..",
            "..http..",
            "..jdbc..",
            "..soak..")
        .and()
        // A cookie's Expires is a date, and the reply may have no Date header to compare it with.
        .doNotHaveSimpleName("SetCookie")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethodWhere(target(name("now")).and(target(owner(resideInAPackage("java.time")))))
        .check(PRODUCT);
  }

  @Test
  void eachLibraryStaysInItsModule() {
    Map.of(
            "io.netty..", "dev.proofload.http..",
            "org.apache.ignite..", "dev.proofload.cluster..",
            "picocli..", "dev.proofload.cli..",
            "org.jline..", "dev.proofload.cli..",
            "gg.jte..", "dev.proofload.report..")
        .forEach(
            (library, home) ->
                noClasses()
                    .that()
                    .resideOutsideOfPackage(home)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage(library)
                    .check(PRODUCT));
  }
}
