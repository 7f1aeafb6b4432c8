package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.plan.model.PlanKey;
import dev.proofload.plan.spi.PlanPlugin;
import dev.proofload.spi.Plugins;
import dev.proofload.spi.ProbeProvider;
import dev.proofload.spi.ProtocolMetrics;
import dev.proofload.spi.TargetProvider;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Other tests have every plugin on the class path. An installation loads a plugin only for what its
 * descriptor lists, so the descriptor must list all that the plugin provides.
 */
class PluginDescriptorsTest {
  static List<URL> descriptors() throws IOException {
    return Collections.list(ClassLoader.getSystemResources("META-INF/proofload/plugin.properties"));
  }

  @ParameterizedTest
  @MethodSource("descriptors")
  void aDescriptorListsWhatItsPluginProvides(URL file) throws IOException {
    Properties descriptor = new Properties();
    try (InputStream in = file.openStream()) {
      descriptor.load(in);
    }
    String name = descriptor.getProperty("name");
    assertThat(name).matches("[a-z0-9]+");
    Stream<String> keys =
        services(PlanPlugin.class, name)
            .flatMap(
                plugin ->
                    Stream.concat(
                        plugin.keys().stream().map(PlanKey::name),
                        plugin.steps().stream().flatMap(kind -> kind.markerKeys().stream())));
    assertThat(values(descriptor, "keys")).hasSameElementsAs(keys.toList());
    Stream<String> schemes =
        Stream.concat(
            services(TargetProvider.class, name).map(TargetProvider::scheme),
            services(ProbeProvider.class, name).map(ProbeProvider::scheme));
    assertThat(values(descriptor, "schemes")).hasSameElementsAs(schemes.toList());
    for (String counter : values(descriptor, "counters")) {
      assertThat(services(ProtocolMetrics.class, name)).anyMatch(own -> own.hasCounter(counter));
    }
  }

  private static <T> Stream<T> services(Class<T> type, String plugin) {
    return Plugins.services(type).stream()
        .filter(
            service -> service.getClass().getName().startsWith("dev.proofload." + plugin + "."));
  }

  private static List<String> values(Properties descriptor, String key) {
    return Stream.of(descriptor.getProperty(key, "").split(" *, *", -1))
        .filter(value -> !value.isEmpty())
        .toList();
  }
}
