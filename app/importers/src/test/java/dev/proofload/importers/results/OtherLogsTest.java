package dev.proofload.importers.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.metrics.MethodName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherLogsTest {
  @TempDir Path folder;

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("a.log"), text);
  }

  @Test
  void eachLevelOfXsTestIsAPhaseWhoseLengthIsInMinutes() throws IOException {
    String log =
        "   0,700,25,64,3,0.5,15\n".repeat(57) + "0,900,25,64,7,0.5,30\n1,50,25,64,8,0.5,30";

    assertThat(ImportedLogs.result(XsTestImporter.read(file(log))).phases())
        .extracting(Result::users, phase -> phase.total().rate(), phase -> phase.total().failed())
        .containsExactly(tuple(15, 1.9, 0L), tuple(30, 2 / 30.0, 1L));
  }

  @Test
  void timingsAreReadAsLoggersLeaveThem() throws IOException {
    String log =
        """
        Started
        dateTime=2024-03-01 23:59:58.5;service=a.Shop;method=Pay;duration=0.5; dateTime=2024-03-01 23:59:59.25;service=a.Shop;method=Pay;duration=0,25; 00:00:01.0000;service=a.Db;method=Load;duration=5E-05;
        2024-03-02 00:00:02.0|DEBUG|service=a.Shop;method=Pay;duration=0.75
        """;
    Result result = ImportedLogs.result(TimingsImporter.read(file(log), TimeUnit.SECONDS, ""));

    assertThat(result.methods())
        .extracting(
            m -> MethodName.of(m).toString(), Result.Method::count, m -> m.latencyMs().mean())
        .containsExactly(tuple("a.Shop.Pay", 3L, 500.0), tuple("a.Db.Load", 1L, 0.05));
    assertThat(result.seconds()).isEqualTo(4);
    assertThat(result.notes()).contains("Left out: 1 line with no record.");
    result.assertPassed();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "xstest | 0,1,2,3,4,0.5,15~0,1,2 | :2: XSTest's rows have 7 values",
        "xstest | 0,1,2,3,4,0.5,15~0,1,2,3,4,0.5,1 | :2: the number of users is cut",
        "xstest | 2,1,2,3,4,0.5,15 | :1: the result is '2'",
        "timings | service=a;method=b;duration=1;~service=a;method=b;duration=0.0 | :2: the last record",
        "timings | service=a;method=b;~service=a;method=b;duration=1; | :1: a record has no duration",
        "timings | service=a;method=b;duration=1,000.5; | :1: the duration is '1,000.5'",
        "timings | hello | :1: there are no records"
      })
  void aBrokenFileGetsItsNameLineAndCause(String format, String text, String message)
      throws IOException {
    Path file = file(text.replace('~', '\n'));

    assertThatThrownBy(
            () ->
                ImportedLogs.result(
                    format.equals("xstest")
                        ? XsTestImporter.read(file)
                        : TimingsImporter.read(file, TimeUnit.SECONDS, "")))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("a.log" + message);
  }

  @Test
  void aNegativeTimeIsLeftOutOfEachKindOfLog() throws IOException {
    Result xstest =
        ImportedLogs.result(XsTestImporter.read(file("0,-7,2,3,4,0.5,15\n0,7,2,3,4,0.5,15")));
    String log = "service=a;method=b;duration=-7;\nservice=a;method=b;duration=7;";
    Result timings =
        ImportedLogs.result(TimingsImporter.read(file(log), TimeUnit.MILLISECONDS, ""));

    for (Result result : List.of(xstest, timings)) {
      ImportedLogs.check(List.of(result.total()), 1, 0, 7, 7, 7);
      assertThat(result.notes()).anyMatch(note -> note.contains("1 row with a negative time"));
    }
  }

  @Test
  void tooManyBlankLinesAreRefused() throws IOException {
    Path blank = file("\n".repeat(1_100_001));

    assertThatThrownBy(() -> XsTestImporter.read(blank)).hasMessageContaining(":1100001: by here");
    assertThatThrownBy(() -> JtlImporter.read(blank, "")).hasMessageContaining(":1100001: by here");
  }

  @Test
  void wholeNumbersMayHaveAPointAsADataFrameSavesThem() throws IOException {
    assertThat(
            ImportedLogs.result(XsTestImporter.read(file("1.0,700.0,25,64,3,0.5,15.0")))
                .total()
                .failed())
        .isOne();
    String jtl = "timeStamp,elapsed,responseCode,success\n1740000000000.0,12.0,503.0,false";
    assertThat(ImportedLogs.result(JtlImporter.read(file(jtl), "")).errors().getFirst().kind())
        .isEqualTo("HTTP 503");
  }
}
