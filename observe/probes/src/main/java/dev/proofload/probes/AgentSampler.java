package dev.proofload.probes;

import dev.proofload.Probe;
import dev.proofload.Probe.Edge;
import dev.proofload.Reading;
import dev.proofload.Stage;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.MethodMetrics;
import dev.proofload.metrics.MethodName;
import dev.proofload.metrics.Samples;
import dev.proofload.spi.ProbeReading;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import dev.proofload.timing.recorder.CallStats;
import dev.proofload.timing.recorder.CallSubscription.WindowStats;
import dev.proofload.timing.recorder.MethodPattern;
import dev.proofload.timing.recorder.MethodRegistry.Service;
import dev.proofload.timing.recorder.TimedMethodName;
import dev.proofload.timing.wire.AgentClient;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the calls that an agent timed. The agent is sent the windows' boundaries and assigns each
 * call by its start time, so the time of the fetch does not matter.
 */
final class AgentSampler implements Probe.Sampler {
  /**
   * Storing histograms every second would add hundreds of megabytes an hour to a run's history. So
   * calls are buffered for 1/20 of the elapsed time, which is also the most that a killed run
   * loses.
   */
  private static final int FLUSH_DIVISOR = 20;

  private static final int MAX_BUFFERED_SAMPLES = 60;
  private static final int MAX_NAME_LENGTH = 300;

  private final AgentAddress address;
  private @Nullable AgentClient client;
  private PhaseState phase = new PhaseState();

  private static final class PhaseState {
    List<Edge> edges = List.of();
    final Map<String, MethodMetrics> buffered = new HashMap<>();
    long openedAt;
    int samples;
    int flushedAt;
    boolean sawCalls;
    boolean switched;
    boolean late;
    boolean disconnected;
  }

  AgentSampler(AgentAddress address, AgentClient client) {
    this.address = address;
    this.client = client;
  }

  @Override
  public void begin(List<Edge> edges) {
    phase.edges = edges;
    phase.late = client == null || phase.openedAt - edges.getFirst().nanoTime() > 0;
    try {
      if (client != null) {
        sendBoundaries(client);
      }
    } catch (IOException e) {
      // The next sample hits the same error and reports it.
    }
  }

  @Override
  public void sample(Reading into) {
    if (into.isFirst()) {
      phase = new PhaseState();
      prepare();
      return;
    }
    try {
      fetch(into);
    } catch (IOException e) {
      close();
      if (!phase.disconnected) {
        phase.disconnected = true;
        into.restart(
            ("The target behind %s went away about %s s into the load. Method counts are too low:"
                    + " they lack its last second, and all calls until it is back.")
                .formatted(address, Numbers.count(phase.samples + 1)));
      }
    }
    int bufferedSamples = ++phase.samples - phase.flushedAt;
    if (into.isLast()
        || bufferedSamples >= Math.min(MAX_BUFFERED_SAMPLES, phase.samples / FLUSH_DIVISOR)) {
      phase.buffered.forEach(
          (window, methods) -> ProbeReading.of(into).window(window).methods().add(methods));
      phase.buffered.clear();
      phase.flushedAt = phase.samples;
    }
  }

  @Override
  public void close() {
    try {
      if (client != null) {
        client.close();
      }
    } catch (IOException e) {
      // The connection is discarded either way.
    }
    client = null;
  }

  /** Tries twice, since the target may have been replaced since the last phase. */
  private void prepare() {
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        client = client == null ? address.connect() : client;
        client.subscribe();
        phase.openedAt = System.nanoTime();
        return;
      } catch (IOException e) {
        close();
      }
    }
  }

  private void sendBoundaries(AgentClient agent) throws IOException {
    agent.setBoundaries(phase.edges.stream().skip(1).mapToLong(Edge::nanoTime).toArray());
  }

  private void fetch(Reading into) throws IOException {
    AgentClient agent = client;
    if (agent == null) {
      agent = address.connect();
      client = agent;
      agent.subscribe();
      sendBoundaries(agent);
      // Before the agent had the boundaries, it assigned every call to the first window.
      var unused = agent.read();
    }
    agent.read().forEach(this::buffer);
    phase.disconnected = false;
    if (phase.late) {
      phase.late = false;
      ProbeReading.of(into)
          .event(note("answered only after the load began, so method counts are too low."));
    }
    if (agent.switched() && !phase.switched) {
      phase.switched = true;
      ProbeReading.of(into)
          .event(note("was switched during the load, so some methods were timed for part of it."));
    }
    if (into.isLast() && !phase.sawCalls) {
      ProbeReading.of(into)
          .event(
              note(
                  "saw no call in the measured time. "
                      + explainNoCalls(agent.services(new MethodPattern("*")))));
    }
  }

  private void buffer(WindowStats row) {
    String window = phase.edges.get(Math.min(row.window(), phase.edges.size() - 1)).window();
    if (window.equals(Stage.WARMUP)) {
      return;
    }
    TimedMethodName name = row.name();
    CallStats calls = row.calls();
    phase.sawCalls = true;
    phase
        .buffered
        .computeIfAbsent(window, key -> new MethodMetrics())
        .of(
            new MethodName(
                sanitize(name.service()), sanitize(name.method()), sanitize(name.signature())))
        .add(
            Samples.of(calls.min(), calls.max(), calls.sum(), calls.squares(), calls.buckets()),
            calls.threw(),
            calls.total(),
            calls.self());
  }

  private Event note(String predicate) {
    return Event.note("The agent at " + address + " " + predicate);
  }

  private static String explainNoCalls(List<Service> services) {
    if (services.isEmpty()) {
      return "It times no method: check its include=… option, or add a marker.";
    }
    return services.stream().allMatch(service -> service.on() == 0)
        ? "All its methods are switched off: see proofload agent on."
        : "To see what it times, use proofload agent status.";
  }

  private static String sanitize(String name) {
    return Text.shorten(Text.plain(name), MAX_NAME_LENGTH);
  }
}
