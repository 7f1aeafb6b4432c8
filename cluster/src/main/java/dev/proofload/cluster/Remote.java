package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.fleet.Report;
import dev.proofload.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One node, as a coordinator sees it. */
final class Remote {
  private static final Duration TO_REPLY = Duration.ofMinutes(10);
  private static final Duration TO_RELEASE = Child.TO_END.plusSeconds(4);

  final String name;
  final UUID id;
  private final Grid grid;
  private final Consumer<Report> reports;
  private final Consumer<String> lines;
  private final Silence silence = new Silence();
  private final Outbox outbox = new Outbox("proofload-orders", e -> lose("it cannot be reached"));

  /** Completes with why the node cannot run the plan; empty if it can. */
  private final CompletableFuture<String> built = new CompletableFuture<>();

  private volatile boolean claimed;
  private volatile boolean lost;

  Remote(String name, UUID id, Grid grid, Consumer<Report> reports, Consumer<String> lines) {
    this.name = name;
    this.id = id;
    this.grid = grid;
    this.reports = reports;
    this.lines = lines;
  }

  /** Returns the hashes of the files that it lacks. */
  List<String> claim(Job job) {
    List<String> missing = ask(new Wire.Claim(job), TO_REPLY).missing();
    claimed = true;
    return missing;
  }

  void store(Wire.Store pieces) {
    ask(pieces, TO_REPLY);
  }

  /** Returns once the node has built the plan. */
  void launch() {
    ask(new Wire.Launch(), TO_REPLY);
    String trouble = built.join();
    if (!trouble.isEmpty()) {
      throw new BadInput(trouble);
    }
  }

  private Wire.Reply ask(Wire.Request request, Duration limit) {
    byte[] bytes;
    try {
      bytes = grid.call(id, Wire.write(request), limit.toMillis());
    } catch (RuntimeException e) {
      throw new BadInput(
          "Node %s does not answer. Check that it is running, and that the port after its own is open too."
              .formatted(name),
          e);
    }
    silence.end();
    Wire.Reply reply = Wire.read(bytes, Wire.Reply.class);
    if (reply.refusal() != null) {
      throw new BadInput("Node %s %s.".formatted(name, reply.refusal()));
    }
    return reply;
  }

  void send(byte[] message) {
    if (!lost) {
      outbox.add(() -> grid.send(id, message));
    }
  }

  void pulse() {
    if (built.isDone() && silence.exceeds(Silence.LIMIT)) {
      lose("nothing came from it for " + Silence.LIMIT.toSeconds() + " s");
    } else if (claimed) {
      send(Wire.PULSE);
    }
  }

  void hear(byte[] message) {
    silence.end();
    try {
      if (message.length > 0) {
        hear(Wire.read(message, Wire.News.class));
      }
    } catch (RuntimeException e) {
      // Ignite would drop the message without a word, and its figures with it.
      lose("what it sent could not be read (" + e.getClass().getSimpleName() + ")");
    }
  }

  private void hear(Wire.News news) {
    switch (news) {
      case Wire.Reported(Report.Lost(String why)) -> lose(why);
      case Wire.Reported(Report report) -> report(report);
      case Wire.Printed(String line) -> lines.accept(name + " | " + Text.plain(line));
      case Wire.Built done -> {
        if (done.mistake() == null) {
          built.complete("");
        } else if (!built.complete("On node " + name + ": " + done.mistake())) {
          lose(done.mistake());
        }
      }
    }
  }

  private synchronized void report(Report report) {
    if (!lost) {
      reports.accept(report);
    }
  }

  synchronized void lose(String why) {
    report(new Report.Lost(why));
    lost = true;
    built.complete("Node %s was lost before the run: %s.".formatted(name, why));
  }

  /** Returns once the node is free for the next run, if it can be reached. */
  void release() {
    try {
      if (claimed && !lost) {
        ask(new Wire.Release(), TO_RELEASE);
      }
    } catch (BadInput e) {
      // It frees itself when the pulses stop.
    } finally {
      outbox.close();
    }
  }
}
