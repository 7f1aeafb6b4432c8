package dev.proofload.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class InstalledPluginsTest {
  @TempDir Path plugins;
  @TempDir Path scratch;

  /** Installs a plugin whose class {@code NAME.Api} is a {@link Runnable} service. */
  private void install(String name, String descriptor) throws IOException {
    Path classes = scratch.resolve(name);
    write(classes.resolve("META-INF/services/java.lang.Runnable"), name + ".Api");
    Path source =
        write(
            classes.resolve("Api.java"),
            "package %s; public class Api implements Runnable { public void run() {} }"
                .formatted(name));
    write(plugins.resolve(name + "/plugin.properties"), descriptor);
    Path jar = Files.createDirectory(plugins.resolve(name + "/jars")).resolve("api.jar");
    tool("javac", "-proc:none", "-d", "" + classes, "" + source);
    tool("jar", "-cf", "" + jar, "-C", "" + classes, ".");
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private InstalledPlugins installed() {
    return new InstalledPlugins(InstalledPlugin.allIn(plugins));
  }

  private static List<String> services(ClassLoader loader) {
    return ServiceLoader.load(Runnable.class, loader).stream()
        .map(provider -> provider.type().getName())
        .toList();
  }

  @Test
  void aClassLoadsItsOwnPluginAndPluginsDoNotSeeEachOther() throws Exception {
    install("one", "packages=one");
    install("two", "packages=two, java.sql");
    InstalledPlugins installed = installed();
    assertThat(services(installed)).isEmpty();
    ClassLoader one = installed.loadClass("one.Api").getClassLoader();
    assertThat(services(installed)).containsExactly("one.Api");
    installed.loadClass("java.sql.Driver");
    assertThat(services(installed)).containsExactly("one.Api", "two.Api");
    assertThatThrownBy(() -> one.loadClass("two.Api")).isInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void aPluginWithoutPackagesIsHiddenFromUsersCode() throws IOException {
    install("hidden", "name=hidden");
    InstalledPlugins installed = installed();
    assertThat(installed.load(plugin -> true)).isTrue();
    assertThat(installed.load(plugin -> true)).isFalse();
    assertThat(services(installed.loaders().toList().getFirst())).containsExactly("hidden.Api");
    assertThat(services(installed)).isEmpty();
    assertThat(installed.visibleJars()).isEmpty();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPluginIsBuiltOnceAndAFailedBuildIsRefused() throws Exception {
    install("late", "packages=late");
    Files.move(plugins.resolve("late/jars"), plugins.resolve("late/output"));
    assertThatThrownBy(() -> installed().loadClass("late.Api"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("has no jars");
    Path script = write(plugins.resolve("build"), "#!/bin/sh\nexit 2\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    assertThatThrownBy(() -> installed().loadClass("late.Api"))
        .isInstanceOf(BadInput.class)
        .hasMessage("This run needs the plugin late, whose build failed.");
    write(script, "#!/bin/sh\ncd \"${0%/*}/$1\" && echo built >>log && mv output jars\n");
    installed().loadClass("late.Api");
    installed().loadClass("late.Api");
    assertThat(plugins.resolve("late/log")).hasContent("built");
  }

  @Test
  void codeNamesAPackageWithDotsOrSlashes() throws IOException {
    write(plugins.resolve("jdbc/plugin.properties"), "packages=java.sql");
    InstalledPlugin jdbc = InstalledPlugin.allIn(plugins).getFirst();
    assertThat(jdbc.isUsedBy("import java.sql.*;")).isTrue();
    assertThat(jdbc.isUsedBy("Ljava/sql/Driver;")).isTrue();
    assertThat(jdbc.isUsedBy("import java.sqlite.Db;")).isFalse();
  }
}
