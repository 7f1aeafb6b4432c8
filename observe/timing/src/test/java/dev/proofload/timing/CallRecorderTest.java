package dev.proofload.timing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.timing.recorder.CallFrame;
import dev.proofload.timing.recorder.CallRecorder;
import dev.proofload.timing.recorder.CallStats;
import dev.proofload.timing.recorder.CallSubscription;
import dev.proofload.timing.recorder.MethodRegistry;
import dev.proofload.timing.recorder.TimedMethodName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CallRecorderTest {
  private long now = -5_000_000_000L;
  private final MethodRegistry registry =
      new MethodRegistry(new AtomicIntegerArray(MethodRegistry.MAX_METHODS));
  private final CallRecorder recorder = new CallRecorder(registry, () -> now);

  @Test
  void selfTimeLeavesOutTimedCallees() {
    CallSubscription subscription = recorder.subscribe();
    call("outer", 10, () -> call("inner", 100, () -> call("leaf", 1, () -> {})));

    Map<String, CallStats> read = read(subscription);
    assertThat(read.get("outer 0").total()).isEqualTo(111);
    assertThat(read.get("outer 0").self()).isEqualTo(10);
    assertThat(read.get("inner 0").self()).isEqualTo(100);
    assertThat(read.get("leaf 0").max()).isEqualTo(1);
  }

  @Test
  void recursionCountsEachCallButItsTimeOnce() {
    CallSubscription subscription = recorder.subscribe();
    call("a", 10, () -> call("b", 5, () -> call("a", 10, () -> call("a", 10, () -> {}))));

    CallStats a = read(subscription).get("a 0");
    assertThat(a.count()).isEqualTo(3);
    assertThat(a.sum()).isEqualTo(35 + 20 + 10);
    assertThat(a.total()).isEqualTo(35);
    assertThat(a.self()).isEqualTo(30);
  }

  @Test
  void methodsThatShareABitAreNotTakenForRecursion() {
    for (int i = 0; i <= 64; i++) {
      registry.register(new TimedMethodName("S", "m" + i, ""));
    }
    CallSubscription subscription = recorder.subscribe();
    call("m0", 1, () -> call("m64", 7, () -> {}));
    assertThat(read(subscription).get("m64 0").total()).isEqualTo(7);
  }

  @Test
  void aCallBelongsToTheWindowInWhichItBegan() {
    CallFrame early = recorder.enter(registry.register(new TimedMethodName("S", "early", "")));
    now += 1;
    CallSubscription subscription = recorder.subscribe();
    recorder.exit(early, false);
    recorder.setBoundaries(subscription, new long[] {recorder.now() + 100});
    call("straddles", 100, () -> call("after", 50, () -> {}));

    assertThat(read(subscription)).containsOnlyKeys("straddles 0", "after 1");
  }

  @Test
  void twoReadersEachGetEveryCallByTheirOwnWindows() {
    CallSubscription first = recorder.subscribe();
    call("m", 10, () -> {});
    CallSubscription second = recorder.subscribe();
    recorder.setBoundaries(second, new long[] {recorder.now() + 5});
    call("m", 20, () -> {});
    call("m", 30, () -> {});

    assertThat(read(first).get("m 0").sum()).isEqualTo(60);
    assertThat(read(first)).isEmpty();
    recorder.unsubscribe(first);
    Map<String, CallStats> read = read(second);
    assertThat(read.get("m 0").sum()).isEqualTo(20);
    assertThat(read.get("m 1").min()).isEqualTo(30);
  }

  @Test
  void noCallIsLostBetweenManyThreadsAndABusyReader() {
    CallRecorder real = new CallRecorder(registry);
    int id = registry.register(new TimedMethodName("S", "m", ""));
    CallSubscription subscription = real.subscribe();
    Runnable work =
        () -> {
          for (int i = 0; i < 20_000; i++) {
            real.exit(real.enter(id), false);
          }
        };
    CompletableFuture<?> all =
        CompletableFuture.allOf(
            Stream.generate(() -> CompletableFuture.runAsync(work, job -> new Thread(job).start()))
                .limit(24)
                .toArray(CompletableFuture[]::new));
    long count = 0;
    for (boolean done = false; !done; ) {
      done = all.isDone();
      count += real.read(subscription).stream().mapToLong(row -> row.calls().count()).sum();
    }
    assertThat(count).isEqualTo(24 * 20_000);
  }

  @Property(seed = "1", tries = 200)
  void bucketsKeepThreeDigits(@ForAll List<@LongRange(max = 1L << 50) Long> times) {
    CallSubscription subscription = recorder.subscribe();
    times.forEach(nanos -> call("m", nanos, () -> {}));
    for (CallSubscription.WindowStats row : recorder.read(subscription)) {
      long[] buckets = row.calls().buckets();
      assertThat(row.calls().count()).isEqualTo(times.size());
      for (int i = 0; i < buckets.length; i += 2) {
        long least = buckets[i];
        long width = Math.max(1, Long.highestOneBit(least) / 1024);
        assertThat(times.stream().filter(time -> time >= least && time < least + width).count())
            .isEqualTo(buckets[i + 1]);
      }
    }
    recorder.unsubscribe(subscription);
    now = 0;
  }

  private void call(String method, long own, Runnable inside) {
    CallFrame call = recorder.enter(registry.register(new TimedMethodName("S", method, "")));
    now += own;
    inside.run();
    recorder.exit(call, false);
  }

  private Map<String, CallStats> read(CallSubscription subscription) {
    return recorder.read(subscription).stream()
        .collect(
            Collectors.toMap(
                r -> r.name().method() + " " + r.window(), CallSubscription.WindowStats::calls));
  }
}
