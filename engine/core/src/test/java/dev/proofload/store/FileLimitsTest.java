package dev.proofload.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileLimitsTest {
  @Test
  void aFeedsRowIsBoundedWhateverItIsMadeOf(@TempDir Path folder) throws IOException {
    for (String name : List.of("a.csv", "a.jsonl")) {
      Path file =
          Files.writeString(
              folder.resolve(name), "{\"a\":[" + ('"' + "b".repeat(999) + "\",").repeat(4100));
      assertThatThrownBy(() -> Feed.of(file, Feed.Order.CYCLE))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining(name + ":1: the row has over 4 million");
    }
  }

  @Test
  void aReaderThatRunsOutOfMemoryNamesItsFileAndTheFix() {
    assertThatThrownBy(() -> FileErrors.withinHeap("a.har", () -> new long[Integer.MAX_VALUE]))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("a.har", "-Xmx");
  }
}
