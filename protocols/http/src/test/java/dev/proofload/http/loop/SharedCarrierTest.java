package dev.proofload.http.loop;

import static dev.proofload.spi.ProtocolContext.NEVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.spi.ProtocolContext;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

/** The hazards of running users on their loop's carrier. Without its cure, each of these hangs. */
class SharedCarrierTest {
  private static final int USERS = 4 * Runtime.getRuntime().availableProcessors();

  /** Does what a request does: gives the loop a task, and waits for it. */
  static void roundTrip(User user, Runnable onLoop) {
    ProtocolContext engine = ProtocolContext.of(user);
    Thread thread = Thread.currentThread();
    AtomicBoolean done = new AtomicBoolean();
    ((NettyLoop) engine.loop())
        .transport()
        .loop
        .execute(
            () -> {
              onLoop.run();
              done.set(true);
              LockSupport.unpark(thread);
            });
    engine.await(done::get, NEVER);
  }

  @Test
  void usersAndTheirLoopCanShareALock() {
    PrintStream out = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
    ReentrantLock lock = new ReentrantLock(true);
    Runnable log =
        () -> {
          lock.lock();
          try {
            out.println("a line");
            LockSupport.parkNanos(10_000);
          } finally {
            lock.unlock();
          }
        };
    Scenario scenario =
        user -> {
          log.run();
          roundTrip(user, log);
        };

    Result result = Plan.of(() -> scenario, Load.iterations(USERS, 50)).run();

    assertThat(result.iterations().ok()).isEqualTo(USERS * 50L);
  }

  @Test
  void aUserWhoBurnsTheProcessorIsOvertakenAndNamed() {
    AtomicLong trips = new AtomicLong();
    AtomicBoolean finished = new AtomicBoolean();
    Scenario burner =
        user -> {
          for (int i = 0; i < 12; i++) {
            roundTrip(user, () -> {});
            long enough = trips.get() + 1;
            while (trips.get() <= enough) {
              Thread.onSpinWait();
            }
          }
          finished.set(true);
        };
    // User 0 and this one have the same loop.
    int neighbour = Runtime.getRuntime().availableProcessors();
    Scenario scenario =
        user -> {
          if (user.id() == 0) {
            burner.run(user);
          }
          while (user.id() == neighbour && !finished.get()) {
            roundTrip(user, trips::incrementAndGet);
          }
        };

    Result result = Plan.of(() -> scenario, Load.iterations(neighbour + 1, 1)).run();

    assertThat(result.generator().stalledSeconds()).isPositive();
    assertThat(result.notes()).anyMatch(note -> note.contains("SharedCarrierTest.java:"));
  }

  private static final ThreadLocal<User> INITIALISING = new ThreadLocal<>();

  private static final class Token {
    static final AtomicBoolean FETCHED = new AtomicBoolean();

    static {
      roundTrip(INITIALISING.get(), Thread::onSpinWait);
      FETCHED.set(true);
    }
  }

  @Test
  void aRequestFromAStaticInitialiserGetsItsReply() {
    Scenario scenario =
        user -> {
          INITIALISING.set(user);
          assertThat(Token.FETCHED).isTrue();
        };

    Result result = Plan.of(() -> scenario, Load.iterations(USERS, 1)).run();

    assertThat(result.iterations().ok()).isEqualTo(USERS);
  }

  @Test
  void theJdksSocketsOutliveALoopThatUsedThemFirst() throws Exception {
    assertThat(inNewJvm(FirstSocketOnALoop.class, "--add-opens=java.base/java.lang=ALL-UNNAMED"))
        .contains("read 7");
  }

  @Test
  void theSameCodeRunsWhereTheSchedulerIsClosed() throws Exception {
    assertThat(inNewJvm(Closed.class, "-Xshare:auto")).contains("shared carrier false, ok 100");
  }

  private static String inNewJvm(Class<?> main, String option) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                option,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(process.waitFor(60, TimeUnit.SECONDS)).as("it ended").isTrue();
      return new String(process.getInputStream().readAllBytes(), UTF_8);
    } finally {
      process.destroyForcibly();
    }
  }

  static final class Closed {
    public static void main(String[] args) {
      Result result =
          Plan.of(() -> user -> roundTrip(user, () -> {}), Load.iterations(4, 25).pace(ofMillis(1)))
              .run();
      System.out.printf(
          "shared carrier %s, ok %s%n", CustomSchedulers.available(), result.iterations().ok());
    }
  }

  /** A user is the first to block on a socket, and then holds its carrier with no watchdog. */
  static final class FirstSocketOnALoop {
    public static void main(String[] args) throws Exception {
      CountDownLatch holding = new CountDownLatch(1);
      new NettyLoopProvider()
          .open()
          .newThread(
              () -> {
                read();
                holding.countDown();
                while (holding.getCount() == 0) {
                  Thread.onSpinWait();
                }
              })
          .start();
      holding.await();
      Thread.ofVirtual().start(() -> System.out.println("read " + read())).join();
    }

    private static int read() {
      try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
          Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
          Socket peer = server.accept()) {
        Thread reader = Thread.currentThread();
        Thread.ofPlatform().start(() -> writeOnceBlocked(peer, reader));
        return client.getInputStream().read();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static void writeOnceBlocked(Socket peer, Thread reader) {
      while (reader.getState() != Thread.State.WAITING) {
        LockSupport.parkNanos(1_000_000);
      }
      try {
        peer.getOutputStream().write(7);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
