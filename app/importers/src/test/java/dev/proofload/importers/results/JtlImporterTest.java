package dev.proofload.importers.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JtlImporterTest {
  private static final String HEADER = "timeStamp,elapsed,label,success\n";
  @TempDir Path folder;

  private Result read(String text) throws IOException {
    return ImportedLogs.result(
        JtlImporter.read(Files.writeString(folder.resolve("r.jtl"), text), ""));
  }

  @ParameterizedTest
  @CsvSource({
    "no-header, false, 3, 0, 59, 2204, 1229.333",
    "multi-line, false, 2, 1, 118, 1898, 1008",
    "transactions, false, 210, 0, 190, 2554, 904.238",
    "transactions, true, 103, 0, 1013, 8989, 3557.971",
    "failures, false, 6, 5, 3, 210, 94.333",
    "failures, true, 2, 1, 75, 450, 262.5",
    "nested-xml, false, 8, 7, 3, 210, 120.75",
    "nested-xml, true, 1, 1, 450, 450, 450"
  })
  void publicFilesGiveTheirKnownAnswers(
      String name, boolean groups, long count, long failed, double min, double max, double mean) {
    Path file = Path.of("../../../shared/data/jtl", name + ".jtl");
    assumeTrue(Files.exists(file), "the public files are not in ../shared/data");
    Result result = ImportedLogs.result(JtlImporter.read(file, ""));

    List<Result.Step> steps =
        groups
            ? result.steps().stream().filter(Result.Step::group).toList()
            : List.of(result.total());
    ImportedLogs.check(steps, count, failed, min, max, mean);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "1700000000000,100,a,true\n1700000001700,300,b,false",
        HEADER + "1700000001700,300,b,false\n" + HEADER + "1700000000000,100,a,true\n",
        "\ufeffResults\r\n\r\nSUCCESS;Label;Elapsed;TimeStamp\r\nTRUE;a;100;2023/11/14 22:13:20.000\r\nFALSE;b;300;2023/11/14 22:13:21.700\r\n",
        HEADER + "2023-11-14T23:13:20+01:00,100,a,true\n2023-11-14T22:13:21.7Z,300,b,false",
        HEADER + "14/11/2023 10:13:20 PM,100,a,true\n14/11/2023 22:13:21.7,300,b,false",
        HEADER + "20231114221320000,100,a,true\n1700000001.7,300,b,false",
        HEADER + "1700000000000.0,100.0,a,True\n1700000001700.0,300.0,b,False",
        "1700000000000\t100\ta\t200\tOK\tt\ttext\ttrue\t\t5\n1700000001700\t300\tb\t200\tOK\tt\ttext\tfalse\tno\t5",
        "<testResults><sample ts='1700000000000' t='100' lb='a' s='true'><responseData>&#x0;&#x1b;</responseData></sample>"
            + "<httpSample ts='1700000001700' t='300' lb='b' s='false'/></testResults>"
      })
  void everySpellingGivesTheSameResult(String text) throws IOException {
    Result result = read(text);

    ImportedLogs.check(List.of(result.total()), 2, 1, 100, 300, 200);
    assertThat(result.seconds()).isEqualTo(2);
    assertThat(result.total().rate()).isEqualTo(1);
    assertThat(result.step("b").failed()).isEqualTo(1);
  }

  @Test
  void aRequestsPartsAreNotCountedAgain() throws IOException {
    Result result =
        read(
            """
            timeStamp,elapsed,label,success,threadName
            1700000000000,100,page,true,t1
            1700000000000,60,page-0,true,t1
            1700000000010,10,page-0,true,t2
            1700000000060,40,page-1,true,t1
            1700000000200,10,page,true,t1
            1700000000210,10,page-0,true,t1
            """);

    assertThat(result.steps())
        .extracting(Result.Step::name, Result.Step::count)
        .containsExactlyInAnyOrder(tuple("page", 2L), tuple("page-0", 2L));
    assertThat(result.users()).isEqualTo(2);
    assertThat(result.notes()).anyMatch(note -> note.contains("2 sub-results"));
  }

  @Test
  void transactionRowsAndMessagesOfSeveralLinesAddNoRequestWithoutAHeader() throws IOException {
    Result result =
        read(
            """
            1700000000000,100,cart,200,OK,t 1-1,text,true,,5
            1700000000100,300,pay,500,"No,
            1700000000100,not a row",t 1-1,text,false,,5
            1700000000000,400,buy,500,"Number of samples in transaction : 2, number of failing samples : 1",t 1-1,,false,,10
            """);

    ImportedLogs.check(List.of(result.total()), 2, 1, 100, 300, 200);
    assertThat(result.step("buy").group()).isTrue();
  }

  @Test
  void transactionsWithoutTheirRequestsAreSteps() throws IOException {
    Result result =
        read(
            "timeStamp,elapsed,label,success,responseMessage\n"
                + "1700000000000,100,buy,false,Number of samples in transaction : 3");

    assertThat(result.total().failed()).isEqualTo(1);
    assertThat(result.passed()).isFalse();
  }

  @Test
  void aWildTimestampLeavesTheRateAlone() throws IOException {
    Result result = read(HEADER + "0,0,a,true\n1700000000000,1000,a,true\n9999999999999,0,a,true");

    assertThat(result.seconds()).isEqualTo(1);
    assertThat(result.total().count()).isEqualTo(3);
    assertThat(result.notes()).anyMatch(note -> note.contains("3 stretches"));
  }

  @Test
  void labelsAreCappedAndSecretsMasked() throws IOException {
    Result result =
        read(
            "timeStamp,elapsed,label,success,failureMessage\n"
                + "1700000000000,1,/in?token=hunter22,false,password=hunter23\u001b[2J\n"
                + IntStream.range(0, 3000)
                    .mapToObj(i -> "1700000000000,1,/items/" + i + ",true,\n")
                    .collect(Collectors.joining()));

    assertThat(result.total().count()).isEqualTo(3001);
    assertThat(result.step("(other steps)").count()).isEqualTo(501);
    assertThat(Json.pretty(result)).contains("/in?token=***").doesNotContain("hunter2");
  }

  @Test
  void aLargeXmlFileMayHoldAnyNumberOfReferences() throws IOException {
    String sample =
        "<sample ts='1700000000000' t='1' lb='a' s='false'><assertionResult><failureMessage>a &lt; b</failureMessage></assertionResult><responseData>"
            + "&quot;x&#x1;&#x1f;".repeat(50_000)
            + "</responseData></sample>\n";

    assertThat(read("<testResults>" + sample.repeat(3) + "</testResults>").errors())
        .containsExactly(new Result.ErrorCount("a", "assertion", 3, "a < b", null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "HEADER1700000000000,1,a,true~17000000 | :3: the row has 1 of its 4",
        "HEADER1700000000000,1,a,tr | :2: success is 'tr'",
        "HEADER1700000000000,1,a,b,true | :2: the row has 5 values",
        "HEADER1700000000000,-1,a,true | :1: every row has a negative time",
        "HEADER0,1700000000000,a,true | :2: the elapsed time",
        "HEADER1.7E+12,1,a,true | :2: '1.7E+12' is not a time",
        "HEADER01/02/2024 10:00:00,1,a,true | either number could be the month",
        "HEADER | :1: there are no results",
        "timeStamp,label~1,a | :1: there is no column 'elapsed'",
        "name,age~ann,3 | :1: this is neither",
        "<testResults>~<odd/></testResults> | :2: this element has no timestamp",
        "<html></html> | :1: this is <html>",
        "<testResults>~<sample ts='1' t='1' s='true'/>~<sample t | :3: the XML is broken",
        "<!DOCTYPE a [<!ENTITY b 'c'>]><testResults>&b;</testResults> | no DOCTYPE"
      })
  void aBrokenFileGetsItsNameLineAndCause(String text, String message) {
    assertThatThrownBy(() -> read(text.replace("HEADER", HEADER).replace('~', '\n')))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("r.jtl:", message);
  }
}
