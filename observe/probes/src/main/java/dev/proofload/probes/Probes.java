package dev.proofload.probes;

import dev.proofload.BadInput;
import dev.proofload.Probe;
import dev.proofload.spi.ProbeProvider;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * The probes, as {@code --probe} spells them.
 *
 * <pre>{@code
 * plan.probe(Probes.of("jmx://localhost:9010")).probe(Probes.of("host"))
 * }</pre>
 */
public final class Probes {
  /** For help texts and messages. */
  public static final String KINDS =
      "pid:N, jmx:PID, jmx://HOST:PORT, agent://HOST:PORT, jdbc:postgresql://…, a Prometheus URL, host or self";

  private Probes() {}

  /** Checks the syntax only. The probe connects to its target when a run starts. */
  public static Probe of(String text) {
    String spec = text.strip();
    String kind = spec.toLowerCase(Locale.ROOT).replaceFirst("(?s)(:).*|#.*", "$1");
    return switch (kind) {
      case "self" ->
          new SelfProbe(
              Objects.requireNonNullElse(
                  JmxProbe.parseGcInterval(ProbeAddress.options(spec)), Duration.ZERO));
      case "host" -> new HostProbe();
      case "pid:" -> new ProcessProbe(ProbeAddress.pid(spec));
      case "jmx:" -> JmxProbe.of(spec);
      case "agent:" -> new AgentProbe(AgentAddress.of(spec));
      case "http:", "https:" -> new PrometheusProbe(ProbeAddress.of(spec));
      default -> fromPlugin(kind, spec);
    };
  }

  private static Probe fromPlugin(String kind, String spec) {
    Optional<ProbeProvider> provider =
        kind.endsWith(":") ? ProbeProvider.forScheme(kind.replace(":", "")) : Optional.empty();
    if (provider.isEmpty()) {
      throw new BadInput(
          "'%s' is not a probe. Give %s.".formatted(ProbeAddress.redacted(spec), KINDS));
    }
    return provider.get().probe(spec);
  }
}
