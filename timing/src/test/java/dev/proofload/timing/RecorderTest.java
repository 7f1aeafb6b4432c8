package dev.proofload.timing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.timing.recorder.Call;
import dev.proofload.timing.recorder.Catalog;
import dev.proofload.timing.recorder.Name;
import dev.proofload.timing.recorder.Reader;
import dev.proofload.timing.recorder.Recorder;
import dev.proofload.timing.recorder.Tally;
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

class RecorderTest {
  private long now = -5_000_000_000L;
  private final Catalog catalog = new Catalog(new AtomicIntegerArray(Catalog.MOST));
  private final Recorder recorder = new Recorder(catalog, () -> now);

  @Test
  void selfTimeLeavesOutTimedCallees() {
    Reader reader = recorder.open();
    call("outer", 10, () -> call("inner", 100, () -> call("leaf", 1, () -> {})));

    Map<String, Tally> read = read(reader);
    assertThat(read.get("outer 0").total()).isEqualTo(111);
    assertThat(read.get("outer 0").self()).isEqualTo(10);
    assertThat(read.get("inner 0").self()).isEqualTo(100);
    assertThat(read.get("leaf 0").max()).isEqualTo(1);
  }

  @Test
  void recursionCountsEachCallButItsTimeOnce() {
    Reader reader = recorder.open();
    call("a", 10, () -> call("b", 5, () -> call("a", 10, () -> call("a", 10, () -> {}))));

    Tally a = read(reader).get("a 0");
    assertThat(a.count()).isEqualTo(3);
    assertThat(a.sum()).isEqualTo(35 + 20 + 10);
    assertThat(a.total()).isEqualTo(35);
    assertThat(a.self()).isEqualTo(30);
  }

  @Test
  void methodsThatShareABitAreNotTakenForRecursion() {
    for (int i = 0; i <= 64; i++) {
      catalog.register(new Name("S", "m" + i, ""));
    }
    Reader reader = recorder.open();
    call("m0", 1, () -> call("m64", 7, () -> {}));
    assertThat(read(reader).get("m64 0").total()).isEqualTo(7);
  }

  @Test
  void aCallBelongsToTheWindowInWhichItBegan() {
    Call early = recorder.enter(catalog.register(new Name("S", "early", "")));
    now += 1;
    Reader reader = recorder.open();
    recorder.exit(early, false);
    recorder.divide(reader, new long[] {recorder.now() + 100});
    call("straddles", 100, () -> call("after", 50, () -> {}));

    assertThat(read(reader)).containsOnlyKeys("straddles 0", "after 1");
  }

  @Test
  void twoReadersEachGetEveryCallByTheirOwnWindows() {
    Reader first = recorder.open();
    call("m", 10, () -> {});
    Reader second = recorder.open();
    recorder.divide(second, new long[] {recorder.now() + 5});
    call("m", 20, () -> {});
    call("m", 30, () -> {});

    assertThat(read(first).get("m 0").sum()).isEqualTo(60);
    assertThat(read(first)).isEmpty();
    recorder.close(first);
    Map<String, Tally> read = read(second);
    assertThat(read.get("m 0").sum()).isEqualTo(20);
    assertThat(read.get("m 1").min()).isEqualTo(30);
  }

  @Test
  void noCallIsLostBetweenManyThreadsAndABusyReader() {
    Recorder real = new Recorder(catalog);
    int id = catalog.register(new Name("S", "m", ""));
    Reader reader = real.open();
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
      count += real.read(reader).stream().mapToLong(row -> row.calls().count()).sum();
    }
    assertThat(count).isEqualTo(24 * 20_000);
  }

  @Property(seed = "1", tries = 200)
  void bucketsKeepThreeDigits(@ForAll List<@LongRange(max = 1L << 50) Long> times) {
    Reader reader = recorder.open();
    times.forEach(nanos -> call("m", nanos, () -> {}));
    for (Reader.Row row : recorder.read(reader)) {
      long[] buckets = row.calls().buckets();
      assertThat(row.calls().count()).isEqualTo(times.size());
      for (int i = 0; i < buckets.length; i += 2) {
        long least = buckets[i];
        long width = Math.max(1, Long.highestOneBit(least) / 1024);
        assertThat(times.stream().filter(time -> time >= least && time < least + width).count())
            .isEqualTo(buckets[i + 1]);
      }
    }
    recorder.close(reader);
    now = 0;
  }

  private void call(String method, long own, Runnable inside) {
    Call call = recorder.enter(catalog.register(new Name("S", method, "")));
    now += own;
    inside.run();
    recorder.exit(call, false);
  }

  private Map<String, Tally> read(Reader reader) {
    return recorder.read(reader).stream()
        .collect(Collectors.toMap(r -> r.name().method() + " " + r.window(), Reader.Row::calls));
  }
}
