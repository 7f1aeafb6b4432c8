package dev.proofload.analysis.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThroughputCsvTest {
  @TempDir Path folder;

  private Path saved(String text) throws IOException {
    return Files.writeString(folder.resolve("table.csv"), text.replace('~', '\n'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "users,throughput~2,80.5~20,1200.25~",
        "2,80.5~20,1200.25",
        "2;80,5~20;1200,25",
        "\ufeffMarch results\r~\r~Benutzer;Durchsatz\r~2;80,5\r~\r~20;1.200,25\r~",
        "TPS\tVUs~80.5\t2~1 200.25\t20",
        "load,throughput~2,\"80,5\"~20,\"1200,25\"",
        "run,Concurrent Users,p99 (ms),Requests/sec,Errors/s~a,2,9,80.5,0~b,20,9,\"1,200.25\",0",
        "N, X~2, 8.05e1~20.0, 1200.25/s"
      })
  void readsATableHoweverItWasSaved(String text) throws IOException {
    assertThat(ThroughputCsv.read(saved(text)))
        .containsExactly(new Point(2, 80.5), new Point(20, 1200.25));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "users;tps~1;900~2;1.700 | :3: '1.700' could have a decimal mark",
        "users;tps~1;1,5~2;2.5 | :3: '2.5' is not a number written like",
        "users,tps~1,9~2,fast | :3: 'fast' is not a number",
        "users,tps~1,9~2,NaN | :3: 'NaN' is not a number",
        "users,tps~1,9~2, | :3: a value is missing",
        "users,tps~0,9 | :2: users must be above 0",
        "users,tps~1,-9 | :2: users must be above 0",
        "users,tps | has no rows",
        "users,latency~1,9~2,10 | --throughput-column",
        "users,read tps,write tps~1,9,3 | --throughput-column"
      })
  void namesWhatIsWrong(String text, String message) {
    assertThatThrownBy(() -> ThroughputCsv.read(saved(text)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void takesTheColumnsThatAreNamed() throws IOException {
    assertThat(ThroughputCsv.read(saved("users,read tps,write tps~1,9,3"), null, "Write TPS"))
        .containsExactly(new Point(1, 3));
  }
}
