package dev.proofload.probes;

import dev.proofload.BadInput;
import dev.proofload.Probe;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;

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

  /** Checks the spelling only. The target is looked for when a run starts. */
  public static Probe of(String text) {
    String spec = text.strip();
    String lower = spec.toLowerCase(Locale.ROOT);
    return switch (lower.replaceFirst("(?s)(:).*|#.*", "$1")) {
      case "self" ->
          new SelfProbe(
              Objects.requireNonNullElse(
                  JmxProbe.parseGcInterval(ProbeAddress.options(spec)), Duration.ZERO));
      case "host" -> new HostProbe();
      case "pid:" -> new ProcessProbe(ProbeAddress.pid(spec));
      case "jmx:" -> JmxProbe.of(spec);
      case "agent:" -> new AgentProbe(AgentAddress.of(spec));
      case "jdbc:" -> PostgresProbe.of(spec, System.getenv());
      case "http:", "https:" -> new PrometheusProbe(ProbeAddress.of(spec));
      default ->
          throw new BadInput(
              "'%s' is not a probe. Give %s.".formatted(ProbeAddress.redacted(spec), KINDS));
    };
  }
}
