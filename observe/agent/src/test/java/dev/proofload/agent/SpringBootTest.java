package dev.proofload.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.testkit.Programs;
import dev.proofload.timing.recorder.CallStats;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An executable jar as Spring Boot lays it out, run by Spring Boot's own class loader. */
class SpringBootTest {
  @TempDir static Path folder;
  private static Path shop;

  @ParameterizedTest(name = "Java {0}")
  @ValueSource(ints = {17, 25})
  void anUnmodifiedApplicationIsTimed(int java) throws Exception {
    int web = Programs.freePort();
    try (TargetJvm app = new TargetJvm()) {
      app.start(
          TargetJvm.jdk(java),
          "include=com.acme",
          "-jar",
          shop.toString(),
          "--server.address=127.0.0.1",
          "--server.port=" + web,
          "--spring.threads.virtual.enabled=true");
      assertThat(app.startupOutput).noneMatch(line -> line.contains("proofload agent:"));
      app.client();

      for (int i = 0; i < 10; i++) {
        URI item = URI.create("http://127.0.0.1:" + web + "/items/" + i % 3);
        try (InputStream reply = item.toURL().openStream()) {
          assertThat(new String(reply.readAllBytes(), UTF_8)).isEqualTo("costs " + i % 3 * 100);
        }
      }

      Map<String, CallStats> calls = app.calls();
      assertThat(calls).containsOnlyKeys("Shop$Items.show", "Shop$Prices.of");
      CallStats show = calls.get("Shop$Items.show");
      CallStats price = calls.get("Shop$Prices.of");
      assertThat(show.count()).isEqualTo(10);
      assertThat(price.count()).as("calls that missed the cache").isEqualTo(3);
      assertThat(price.min()).isGreaterThanOrEqualTo(20_000_000);
      assertThat(show.self()).isEqualTo(show.total() - price.total());
    }
  }

  @BeforeAll
  static void pack() throws Exception {
    Manifest manifest = new Manifest();
    Attributes main = manifest.getMainAttributes();
    main.putValue("Manifest-Version", "1.0");
    main.putValue("Main-Class", "org.springframework.boot.loader.launch.JarLauncher");
    main.putValue("Start-Class", "com.acme.shop.Shop");
    shop = folder.resolve("shop.jar");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(shop), manifest);
        Stream<Path> classes = Files.list(TargetJvm.testClasses().resolve("com/acme/shop"))) {
      for (String parent : new String[] {"", "com/", "com/acme/", "com/acme/shop/"}) {
        store(jar, "BOOT-INF/classes/" + parent, new byte[0]);
      }
      for (Path file : classes.toList()) {
        store(
            jar, "BOOT-INF/classes/com/acme/shop/" + file.getFileName(), Files.readAllBytes(file));
      }
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        Path file = Path.of(entry);
        String name = file.getFileName().toString();
        if (name.startsWith("spring-boot-loader")) {
          unpack(file, jar);
        } else if (name.endsWith(".jar") && !name.matches("(proofload|junit|jqwik|byte-buddy).*")) {
          store(jar, "BOOT-INF/lib/" + name, Files.readAllBytes(file));
        }
      }
    }
  }

  private static void unpack(Path library, JarOutputStream into) throws IOException {
    try (JarFile from = new JarFile(library.toFile())) {
      for (JarEntry entry : from.stream().toList()) {
        if (entry.getName().matches("org/.*|META-INF/services/.+")) {
          store(into, entry.getName(), from.getInputStream(entry).readAllBytes());
        }
      }
    }
  }

  /** Nested jars must not be compressed. */
  private static void store(JarOutputStream jar, String name, byte[] bytes) throws IOException {
    CRC32 sum = new CRC32();
    sum.update(bytes);
    JarEntry entry = new JarEntry(name);
    entry.setMethod(JarEntry.STORED);
    entry.setSize(bytes.length);
    entry.setCrc(sum.getValue());
    jar.putNextEntry(entry);
    jar.write(bytes);
  }
}
