package dev.proofload.engine;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.Scenario;
import dev.proofload.User;
import dev.proofload.Verdict;
import dev.proofload.spi.PhaseDirector;
import dev.proofload.spi.ProtocolContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One client for all users of a phase. */
class SharedResourceTest {
  private static final Load THREE_USERS = Load.users(3, ofSeconds(10)).iterations(2);

  private final Simulation sim = new Simulation();
  private final List<String> log = new ArrayList<>();

  private void use(User user, String name, AutoCloseable onClose) throws Exception {
    ProtocolContext.of(user)
        .<AutoCloseable, Exception>sharedResource(
            name,
            () -> {
              log.add("open " + name);
              sim.sleep(ofMillis(300));
              return () -> {
                log.add("close " + name);
                onClose.close();
              };
            });
  }

  @Test
  void eachPhaseOpensItOnceOutsideLatencyAndClosesItAfterItsUsers() {
    Scenario scenario =
        new Scenario() {
          @Override
          public void run(User user) throws Exception {
            use(user, "client", () -> {});
            sim.sleep(ofMillis(10));
          }

          @Override
          public void stop(User user) {
            user.think(ofSeconds(user.id()));
            log.add("stop");
          }
        };

    Result result = sim.run(Plan.of(() -> scenario, THREE_USERS).using(PhaseDirector.repeat(2)));

    assertThat(String.join(", ", log) + ", ")
        .isEqualTo("open client, stop, stop, stop, close client, ".repeat(2));
    assertThat(result.total().latencyMs().max()).isEqualTo(10);
  }

  @Test
  void itIsClosedWhenAUserCannotStart() {
    Scenario scenario =
        new Scenario() {
          @Override
          public void start(User user) throws Exception {
            use(user, "client", () -> {});
            throw new IOException("no topic");
          }

          @Override
          public void run(User user) {}
        };

    Result result = sim.run(Plan.of(() -> scenario, THREE_USERS));

    assertThat(result.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(log).containsExactly("open client", "close client");
  }

  @Test
  void aFailedOpenIsTriedAgain() {
    Scenario scenario =
        user ->
            ProtocolContext.of(user)
                .<AutoCloseable, IOException>sharedResource(
                    "client",
                    () -> {
                      log.add("open");
                      if (log.size() == 1) {
                        throw new IOException("refused");
                      }
                      return () -> log.add("close");
                    });

    Result result = sim.run(Plan.of(() -> scenario, THREE_USERS));

    assertThat(result.iterations().failed()).isEqualTo(1);
    assertThat(log).containsExactly("open", "open", "close");
  }

  @Test
  void aCloseThatFailsOrHangsIsANote() {
    Scenario scenario =
        user -> {
          use(user, "hangs", () -> sim.sleep(ofHours(1)));
          use(
              user,
              "fails",
              () -> {
                throw new IOException("broken");
              });
        };

    Result result = sim.run(Plan.of(() -> scenario, THREE_USERS));

    assertThat(log).containsExactly("open hangs", "open fails", "close fails", "close hangs");
    assertThat(result.notes())
        .anyMatch(note -> note.startsWith("A shared resource could not be closed: IOException"))
        .contains("A shared resource had not closed after 30s.");
  }
}
