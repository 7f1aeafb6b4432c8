package dev.proofload.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpoolTest {
  @Test
  void readsAndWritesMayAlternate() {
    Random random = new Random(1);
    List<List<String>> rows = new ArrayList<>();
    try (Spool spool = new Spool()) {
      for (int i = 0; i < 300; i++) {
        rows.add(Arrays.asList("é" + i, null, "", "x".repeat(random.nextInt(1 << (i % 18)))));
        assertThat(spool.add(rows.getLast())).isEqualTo(i);
        if (random.nextBoolean()) {
          int index = random.nextInt(rows.size());
          assertThat(spool.row(index)).isEqualTo(rows.get(index));
        }
      }
      for (int i = 0; i < rows.size(); i++) {
        assertThat(spool.row(i)).isEqualTo(rows.get(i));
      }
    }
  }

  @Test
  void aClosedSpoolRefusesRows() {
    Spool spool = new Spool();
    spool.close();
    assertThatThrownBy(() -> spool.add(List.of("late"))).isInstanceOf(UncheckedIOException.class);
  }
}
