package dev.proofload.probes;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Reading;
import dev.proofload.Secrets;
import dev.proofload.metrics.Event;
import dev.proofload.spi.ProbeReading;
import dev.proofload.text.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.jspecify.annotations.Nullable;

/**
 * A JVM: one with a JMX port, or one on this machine by its process id.
 *
 * @param collectEvery how often to ask for a full collection; zero for never, null to leave it to
 *     the plan
 */
@SuppressWarnings("BanJNDI") // JMX offers no other way to connect, and the user chose the JVM.
record JmxProbe(
    String name,
    Secrets secrets,
    @Nullable Duration collectEvery,
    Callable<JmxConnectorSource> connectorFactory)
    implements GaugeProbe {
  /** Connects to the JVM that is the target now, if there is one. */
  interface JmxConnectorSource {
    Optional<JMXConnector> connect() throws IOException;
  }

  static JmxProbe of(String spec) {
    if (!spec.contains("://")) {
      int pid = ProbeAddress.pid(spec.replaceFirst("#.*", ""));
      String name = "jmx:" + pid;
      return new JmxProbe(
          name, none -> {}, parseGcInterval(ProbeAddress.options(spec)), () -> local(name, pid));
    }
    ProbeAddress address = ProbeAddress.of(spec);
    if (address.port() < 0) {
      throw new BadInput(
          "The probe %s needs a port, as in jmx://localhost:9010.".formatted(address));
    }
    return new JmxProbe(
        address.name(), address, parseGcInterval(address.options()), () -> remote(address));
  }

  static @Nullable Duration parseGcInterval(List<String> options) {
    Duration every = null;
    for (String option : options) {
      if (!option.startsWith("gc=")) {
        throw new BadInput("A JMX probe has one option, as in #gc=5m.");
      }
      every = Durations.parse(option.substring("gc=".length()));
    }
    return every;
  }

  private static JmxConnectorSource remote(ProbeAddress address) throws IOException {
    String path = address.uri().getPath().length() > 1 ? address.uri().getPath() : "/jmxrmi";
    JMXServiceURL url =
        new JMXServiceURL("service:jmx:rmi:///jndi/rmi://" + address.uri().getAuthority() + path);
    Map<String, ?> login =
        address.user().isEmpty()
            ? Map.of()
            : Map.of(JMXConnector.CREDENTIALS, new String[] {address.user(), address.password()});
    return () -> Optional.of(JMXConnectorFactory.connect(url, login));
  }

  private static JmxConnectorSource local(String name, int pid) {
    ProcessTracker tracker = new ProcessTracker(name, pid);
    return () -> {
      Optional<String> id = tracker.current(new ProbeReading()).map(process -> "" + process.pid());
      if (id.isEmpty()) {
        return Optional.empty();
      }
      // Attaching sends SIGQUIT, which would end a process that is not a JVM.
      if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(id.get()))) {
        throw new IOException("the process is not a JVM of this user; pid:" + pid + " watches any");
      }
      return Optional.of(JMXConnectorFactory.connect(new JMXServiceURL(attach(id.get()))));
    };
  }

  private static String attach(String pid) throws IOException {
    try {
      VirtualMachine jvm = VirtualMachine.attach(pid);
      try {
        return jvm.startLocalManagementAgent();
      } finally {
        jvm.detach();
      }
    } catch (AttachNotSupportedException e) {
      throw new IOException(e);
    }
  }

  @Override
  public boolean mayHaveGauge(String gauge) {
    return JvmGauges.GAUGES.contains(gauge);
  }

  @Override
  public Sampler open() throws Exception {
    return openWithGcInterval(Duration.ZERO);
  }

  @Override
  public Sampler open(Plan plan) throws Exception {
    return openWithGcInterval(plan.option(Collect.class).map(Collect::every).orElse(Duration.ZERO));
  }

  private Sampler openWithGcInterval(Duration byDefault) throws Exception {
    Duration every = Objects.requireNonNullElse(collectEvery, byDefault);
    JmxConnectorSource source = connectorFactory.call();
    JvmGauges first = new JvmGauges(source.connect().orElseThrow(), every);
    ProbeReading trial = new ProbeReading();
    first.read(trial);
    return new Sampler() {
      private @Nullable JvmGauges jvm = first;
      private long started = first.startTime;
      private boolean endTold;
      private final List<Event> untold =
          new ArrayList<>(
              trial.events().stream().filter(e -> e.kind() != Event.Kind.FACT).toList());

      @Override
      public void sample(Reading into) throws IOException {
        untold.forEach(ProbeReading.of(into)::event);
        untold.clear();
        try {
          if (jvm == null) {
            redial(into);
          }
          if (jvm != null) {
            jvm.read(into);
          }
        } catch (IOException | RuntimeException e) {
          close();
          throw e;
        }
      }

      private void redial(Reading into) throws IOException {
        Optional<JMXConnector> connector = source.connect();
        if (connector.isPresent()) {
          jvm = new JvmGauges(connector.get(), every);
          if (jvm.startTime != started && !endTold) {
            into.restart("The JVM that " + name + " watches was restarted.");
          }
          started = jvm.startTime;
          endTold = false;
        } else if (!endTold) {
          into.restart("The JVM that " + name + " watches ended.");
          endTold = true;
        }
      }

      @Override
      public void close() {
        if (jvm != null) {
          jvm.close();
          jvm = null;
        }
      }
    };
  }

  @Override
  public String toString() {
    return name;
  }
}
