package dev.proofload.cluster;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.engine.Member;
import dev.proofload.fleet.Order;
import dev.proofload.store.Inputs;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JVM that runs a node's share of one run. It never loads Ignite. */
public final class Child {
  /** For its users to stop, once its node has hung up. */
  static final Duration TO_END = Duration.ofSeconds(8);

  private final Pipe node;
  private final Mirror mirror;
  private final CompletableFuture<Void> over = new CompletableFuture<>();
  private volatile @Nullable Member member;

  private Child(Pipe node, Path root) {
    this.node = node;
    mirror = new Mirror(root, Wire.read(node.receive().orElseThrow(), Job.class));
  }

  /**
   * Serves one run, and ends the process.
   *
   * @param words those that its node started it with
   * @param planner builds the plan of a command line
   */
  public static void serve(String[] words, Function<List<String>, Plan> planner)
      throws IOException {
    Pipe node = new Pipe(SocketChannel.open(UnixDomainSocketAddress.of(words[0])));
    Child child = new Child(node, Path.of(words[1]));
    Thread.ofPlatform().name("proofload-orders").daemon().start(child::listen);
    try {
      child.run(planner);
    } catch (RuntimeException | Error e) {
      e.printStackTrace();
      child.end(1);
    }
    child.end(0);
  }

  private void run(Function<List<String>, Plan> planner) {
    try {
      Plan plan = Inputs.from(mirror, () -> planner.apply(mirror.job().arguments()));
      Member own = new Member(plan, report -> say(new Wire.Reported(report)));
      member = own;
      var unused = over.thenRun(own::release);
      say(new Wire.Built(null));
      own.serve();
    } catch (BadInput e) {
      say(new Wire.Built(String.valueOf(e.getMessage()).replace(mirror.root().toString(), "")));
      over.join();
    }
  }

  private void say(Wire.News news) {
    node.send(() -> Wire.write(news));
  }

  private void listen() {
    try {
      for (var next = node.receive(); next.isPresent(); next = node.receive()) {
        if (next.get().length == 0) {
          node.send(() -> Wire.PULSE);
        } else {
          Order order = Wire.read(next.get(), Order.class);
          Optional.ofNullable(member).orElseThrow().obey(order);
        }
      }
    } catch (RuntimeException | Error e) {
      e.printStackTrace();
      end(1);
    }
    over.complete(null);
    CompletableFuture.delayedExecutor(TO_END.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> end(() -> Runtime.getRuntime().halt(1)));
  }

  private void end(int status) {
    end(() -> System.exit(status));
  }

  /** Its node may have been killed, so it clears up after itself. */
  private void end(Runnable exit) {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    Mirror.wipe(mirror.root());
    exit.run();
  }
}
