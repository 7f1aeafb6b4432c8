package dev.proofload.probes;

import dev.proofload.Probe;
import dev.proofload.Probe.Edge;
import dev.proofload.Stage;
import dev.proofload.figures.Event;
import dev.proofload.figures.MethodName;
import dev.proofload.figures.Methods;
import dev.proofload.figures.Reading;
import dev.proofload.figures.Samples;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import dev.proofload.timing.recorder.Catalog.Service;
import dev.proofload.timing.recorder.Glob;
import dev.proofload.timing.recorder.Name;
import dev.proofload.timing.recorder.Reader.Row;
import dev.proofload.timing.recorder.Tally;
import dev.proofload.timing.wire.Client;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fetches an agent's calls. The agent is told where the windows lie, and sorts the calls into them
 * by their own start, so that it does not matter when they are fetched.
 */
final class AgentSampler implements Probe.Sampler {
  /**
   * Each second's histograms would add hundreds of megabytes an hour to a run's history. So calls
   * are held for a twentieth of the time so far, which is the most that a killed run lacks.
   */
  private static final int HELD_SHARE = 20;

  private static final int MOST_HELD = 60;
  private static final int LONGEST_NAME = 300;

  private final AgentAddress address;
  private @Nullable Client client;
  private Phase phase = new Phase();

  private static final class Phase {
    List<Edge> edges = List.of();
    final Map<String, Methods> held = new HashMap<>();
    long opened;
    int samples;
    int released;
    boolean sawCalls;
    boolean switched;
    boolean late;
    boolean lost;
  }

  AgentSampler(AgentAddress address, Client client) {
    this.address = address;
    this.client = client;
  }

  @Override
  public void begin(List<Edge> edges) {
    phase.edges = edges;
    phase.late = client == null || phase.opened - edges.getFirst().nanoTime() > 0;
    try {
      if (client != null) {
        divide(client);
      }
    } catch (IOException e) {
      // The next sample meets the same trouble, and tells of it.
    }
  }

  @Override
  public void sample(Reading into) {
    if (into.isFirst()) {
      phase = new Phase();
      prepare();
      return;
    }
    try {
      fetch(into);
    } catch (IOException e) {
      close();
      if (!phase.lost) {
        phase.lost = true;
        into.restart(
            ("The target behind %s went away about %s s into the load. Method counts are too low:"
                    + " they lack its last second, and all calls until it is back.")
                .formatted(address, Numbers.count(phase.samples + 1)));
      }
    }
    int heldFor = ++phase.samples - phase.released;
    if (into.isLast() || heldFor >= Math.min(MOST_HELD, phase.samples / HELD_SHARE)) {
      phase.held.forEach((window, methods) -> into.window(window).methods().add(methods));
      phase.held.clear();
      phase.released = phase.samples;
    }
  }

  @Override
  public void close() {
    try {
      if (client != null) {
        client.close();
      }
    } catch (IOException e) {
      // It is of no more use either way.
    }
    client = null;
  }

  /** Tries twice, since the target may have been replaced since the last phase. */
  private void prepare() {
    for (int attempt = 0; attempt < 2; attempt++) {
      try {
        client = client == null ? address.connect() : client;
        client.open();
        phase.opened = System.nanoTime();
        return;
      } catch (IOException e) {
        close();
      }
    }
  }

  private void divide(Client agent) throws IOException {
    agent.divide(phase.edges.stream().skip(1).mapToLong(Edge::nanoTime).toArray());
  }

  private void fetch(Reading into) throws IOException {
    Client agent = client;
    if (agent == null) {
      agent = address.connect();
      client = agent;
      agent.open();
      divide(agent);
      // Until the agent had the edges, it took each call for one of the first window.
      var unused = agent.read();
    }
    agent.read().forEach(this::hold);
    phase.lost = false;
    if (phase.late) {
      phase.late = false;
      into.event(note("answered only after the load began, so method counts are too low."));
    }
    if (agent.switched() && !phase.switched) {
      phase.switched = true;
      into.event(note("was switched during the load, so some methods were timed for part of it."));
    }
    if (into.isLast() && !phase.sawCalls) {
      into.event(note("saw no call in the measured time. " + why(agent.services(new Glob("*")))));
    }
  }

  private void hold(Row row) {
    String window = phase.edges.get(Math.min(row.window(), phase.edges.size() - 1)).window();
    if (window.equals(Stage.WARMUP)) {
      return;
    }
    Name name = row.name();
    Tally calls = row.calls();
    phase.sawCalls = true;
    phase
        .held
        .computeIfAbsent(window, key -> new Methods())
        .of(new MethodName(fit(name.service()), fit(name.method()), fit(name.signature())))
        .add(
            Samples.of(calls.min(), calls.max(), calls.sum(), calls.squares(), calls.buckets()),
            calls.threw(),
            calls.total(),
            calls.self());
  }

  private Event note(String predicate) {
    return Event.note("The agent at " + address + " " + predicate);
  }

  private static String why(List<Service> services) {
    if (services.isEmpty()) {
      return "It times no method: check its include=… option, or add a marker.";
    }
    return services.stream().allMatch(service -> service.on() == 0)
        ? "All its methods are switched off: see proofload agent on."
        : "To see what it times, use proofload agent status.";
  }

  private static String fit(String name) {
    return Text.shorten(Text.plain(name), LONGEST_NAME);
  }
}
