package dev.proofload.engine.schedule;

import static dev.proofload.spi.ProtocolContext.NEVER;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Load;
import dev.proofload.Stage;
import dev.proofload.distributed.LoadShare;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static List<Long> all(Schedule schedule) {
    List<Long> times = new ArrayList<>();
    for (; schedule.due() != NEVER; schedule.skip(1)) {
      times.add(schedule.due());
    }
    return times;
  }

  private static LoadProfile stages(List<Integer> levels) {
    List<Stage> stages = new ArrayList<>(List.of(Stage.hold(3, ofSeconds(2))));
    for (int i = 1; i < levels.size(); i++) {
      stages.add(Stage.ramp(levels.get(i - 1), levels.get(i), ofSeconds(2)));
    }
    return new LoadProfile(Load.rate(stages.toArray(Stage[]::new)).warmup(ofSeconds(1)));
  }

  @Property(seed = "2", tries = 200)
  void arrivalsAreTheAreaUnderTheRateAndSharesInterleave(
      @ForAll @Size(min = 2, max = 6) List<@IntRange(max = 40) Integer> levels,
      @ForAll @IntRange(min = 1, max = 5) int nodes) {
    LoadProfile profile = stages(levels);
    int area = IntStream.range(1, levels.size()).map(i -> levels.get(i - 1) + levels.get(i)).sum();

    List<Long> whole = all(new ArrivalSchedule(profile, LoadShare.WHOLE, false, 0));
    List<List<Long>> shares =
        IntStream.range(0, nodes)
            .mapToObj(i -> all(new ArrivalSchedule(profile, new LoadShare(i, nodes), false, 0)))
            .toList();

    assertThat(whole).hasSize(3 + 6 + area).isSorted().doesNotHaveDuplicates();
    assertThat(whole.getLast()).isLessThan(profile.end());
    assertThat(shares.stream().flatMap(List::stream).sorted().toList()).isEqualTo(whole);
    assertThat(shares).allMatch(share -> Math.abs(share.size() - whole.size() / nodes) <= 1);
  }

  @Property(seed = "3", tries = 200)
  void aUserIsAtWorkExactlyWhileTheLevelIsAboveItsPlace(
      @ForAll @IntRange(max = 20) int from,
      @ForAll @IntRange(min = 1, max = 20) int to,
      @ForAll @IntRange(max = 20) int place,
      @ForAll @IntRange(max = 999) int millis) {
    LoadProfile profile = new LoadProfile(Load.users(Stage.ramp(from, to, ofSeconds(1))));
    long time = millis * 1_000_000L + 17;

    boolean atWork = profile.activePeriod(place, time).from() == time;

    assertThat(atWork).isEqualTo(from + (to - from) * (time / 1e9) > place);
  }

  @Property(seed = "7", tries = 200)
  void aTimeBelongsToTheWindowThatHoldsIt(
      @ForAll @IntRange(min = 1, max = 9) int count, @ForAll @IntRange(max = 11) int second) {
    Stage[] stages =
        IntStream.rangeClosed(1, count)
            .mapToObj(i -> Stage.hold(1, ofSeconds(1)).named("" + i))
            .toArray(Stage[]::new);
    LoadProfile profile = new LoadProfile(Load.rate(stages).warmup(ofSeconds(1)));
    String expected = second == 0 ? Stage.WARMUP : "" + Math.min(second, count);

    assertThat(profile.window(second * 1_000_000_000L)).isEqualTo(expected);
    assertThat(profile.window(second * 1_000_000_000L + 999_999_999)).isEqualTo(expected);
  }

  @Test
  void aShiftRunsOnAcrossTheWarmupAndStagesUntilTheLevelFalls() {
    LoadProfile profile =
        new LoadProfile(
            Load.users(
                    Stage.hold(4, ofSeconds(1)),
                    Stage.ramp(4, 0, ofSeconds(4)),
                    Stage.hold(4, ofSeconds(1)))
                .warmup(ofSeconds(4)));
    long second = 1_000_000_000;

    assertThat(profile.activePeriod(1, 0))
        .isEqualTo(new LoadProfile.ActivePeriod(second, 8 * second));
    assertThat(profile.activePeriod(1, 8 * second))
        .isEqualTo(new LoadProfile.ActivePeriod(9 * second, 10 * second));
    assertThat(profile.activePeriod(4, 0)).isEqualTo(LoadProfile.ActivePeriod.NONE);
  }

  @Test
  void roundingAddsNoArrival() {
    LoadProfile profile = new LoadProfile(Load.rate(0.1, ofSeconds(30)));

    assertThat(all(new ArrivalSchedule(profile, LoadShare.WHOLE, false, 0))).hasSize(3);
  }

  @Test
  void nothingArrivesInAStageOfZero() {
    LoadProfile profile =
        new LoadProfile(Load.rate(Stage.hold(0, ofSeconds(5)), Stage.hold(1, ofSeconds(2))));

    assertThat(all(new ArrivalSchedule(profile, LoadShare.WHOLE, false, 0)))
        .containsExactly(5_000_000_000L, 6_000_000_000L);
  }

  @Test
  void aSeedRepeatsRandomArrivals() {
    LoadProfile profile = stages(List.of(5, 50));

    assertThat(all(new ArrivalSchedule(profile, LoadShare.WHOLE, true, 7)))
        .isEqualTo(all(new ArrivalSchedule(profile, LoadShare.WHOLE, true, 7)))
        .isNotEqualTo(all(new ArrivalSchedule(profile, LoadShare.WHOLE, true, 8)));
  }
}
