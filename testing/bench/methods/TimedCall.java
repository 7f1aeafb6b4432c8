package methods;

import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.Timing;
import dev.proofload.timing.wire.AgentClient;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One small call. The JVM's options decide what, if anything, times it. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class TimedCall {
  @State(Scope.Thread)
  public static class Service implements IntUnaryOperator {
    int input = 7;

    @Override
    public int applyAsInt(int value) {
      return value * 31 + 1;
    }
  }

  @State(Scope.Benchmark)
  public static class Proxied {
    final IntUnaryOperator service = Timing.wrap(IntUnaryOperator.class, new Service());
  }

  /** Reads the agent as a run does, and fails unless calls are counted just when they should be. */
  @State(Scope.Benchmark)
  public static class Probe {
    private AgentClient client;

    @Setup
    public void connect() throws IOException {
      String port = System.getProperty("bench.port");
      if (port != null) {
        client = AgentClient.connect(AgentOptions.parse("port=" + port).address(), "");
        client.subscribe();
      }
    }

    @TearDown(Level.Iteration)
    public void read() throws IOException {
      if (client != null && client.read().isEmpty() != Boolean.getBoolean("bench.off")) {
        throw new IllegalStateException("the agent is not in the state that is being measured");
      }
    }
  }

  @Benchmark
  public int direct(Service service, Probe probe) {
    return service.applyAsInt(service.input);
  }

  @Benchmark
  public int proxied(Proxied proxy, Service service) {
    return proxy.service.applyAsInt(service.input);
  }

  @Benchmark
  public long clock() {
    return System.nanoTime();
  }
}
