package dev.proofload.importers.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.proofload.Result;
import dev.proofload.metrics.Interval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JtlSamplesTest {
  private static final String HEADER =
      "timeStamp,elapsed,label,responseMessage,threadName,dataType,success,IdleTime\n";
  private static final String CUT_OFF =
      "5000,1200,buy,,u 1-2,,true,0\n5100,400,pay,OK,u 1-2,text,true,0\n";
  private static final String DONE =
      "1000,900,buy,DONE0,u 1-1,,true,0\n1100,200,pay,OK,u 1-1,text,true,0\n";
  private static final String XML_CUT_OFF =
      "<sample ts='5000' t='1200' lb='buy' rm='' dt='' s='true'><httpSample ts='5100' t='400' lb='pay' s='true'/></sample>";
  private static final String XML_DONE =
      "<sample ts='1000' t='900' lb='buy' rm='DONE0' s='true'><httpSample ts='1100' t='200' lb='pay' s='true'/></sample>";

  @TempDir Path folder;

  /** DONE2 stands for the message of a transaction in which two samples failed. */
  private ImportedLog log(String rows) throws IOException {
    String message = "Number of samples in transaction : 2, number of failing samples : $1";
    String text =
        rows.startsWith("<")
            ? "<?xml version='1.0' encoding='UTF-8'?><testResults>%s</testResults>"
                .formatted(rows.replaceAll("DONE(\\d)", message))
            : (rows.startsWith("time") ? "" : HEADER)
                + rows.replaceAll("DONE(\\d)", '"' + message + '"');
    return JtlImporter.read(Files.writeString(folder.resolve("r.jtl"), text), "");
  }

  private Result read(String rows) throws IOException {
    return ImportedLogs.result(log(rows));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        DONE + CUT_OFF,
        CUT_OFF + DONE,
        XML_DONE + XML_CUT_OFF,
        XML_CUT_OFF + XML_DONE,
        "timeStamp,elapsed,label,responseMessage,success\n5000,1200,buy,,true\n5100,400,pay,,true\n1000,900,buy,DONE0,true\n1100,200,pay,,true"
      })
  void aTransactionThatWasCutOffIsNoRequest(String rows) throws IOException {
    Result result = read(rows);

    ImportedLogs.check(List.of(result.total()), 2, 0, 200, 400, 300);
    ImportedLogs.check(List.of(result.step("buy")), 2, 0, 900, 1200, 1050);
  }

  @ParameterizedTest
  @ValueSource(strings = {CUT_OFF, XML_CUT_OFF})
  void aTransactionThatWasNeverDoneIsKnownByTheSamplesInsideIt(String rows) throws IOException {
    ImportedLogs.check(List.of(read(rows).total()), 1, 0, 400, 400, 400);
  }

  @Test
  void aRequestWithItsTransactionsLabelIsKeptApart() throws IOException {
    assertThat(read("1000,900,buy,DONE0,u 1-1,,true,0\n1100,200,buy,,u 1-1,text,true,0").steps())
        .extracting(Result.Step::name, Result.Step::group, step -> step.latencyMs().max())
        .containsExactlyInAnyOrder(tuple("buy", false, 200.0), tuple("buy (group)", true, 900.0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "buy | 1100,200,pay,OK,u,text,true,0~1000,900,buy,DONE0,u,,false,0",
        "buy | 1000,900,buy,DONE1,u,,false,0~2000,200,home,OK,u,text,true,0",
        "buy | 1000,900,buy,,u,,false,0~1100,200,pay,OK,u,text,true,0",
        "buy | 1100,200,pay,OK,u,text,true,0~1000,900,buy,DONE0,u,,false,0~990,920,all,DONE1,u,,false,0",
        "buy | <sample ts='1' t='9' lb='buy' rm='DONE0' s='false'><sample ts='1' t='2' lb='pay' s='true'/></sample>",
        "pay | 1100,200,pay,No,u,text,false,0~1000,900,buy,DONE1,u,,false,0",
        "pay | 1000,200,buy,DONE1,u,,false,5000~6000,200,pay,No,u,text,false,0",
        "pay | 990,920,all,DONE1,u,,false,0~1000,900,buy,DONE1,u,,false,0~1100,200,pay,No,u,text,false,0",
        "pay | <sample ts='1' t='9' lb='buy' rm='DONE1' s='false'><sample ts='1' t='2' lb='pay' s='false'/></sample>"
      })
  void aFailureCountsOnceUnderTheInnermostRowThatShowsIt(String step, String rows)
      throws IOException {
    Result result = read(rows.replace('~', '\n'));

    assertThat(result.errors())
        .extracting(Result.ErrorCount::step, Result.ErrorCount::count)
        .containsExactly(tuple(step, 1L));
    assertThat(result.total().count()).isOne();
    assertThat(result.passed()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "<mqttSample ts='1' t='30' lb='b' s='false'/>",
        "<sample ts='1' t='40' lb='all' rm='DONE1' s='false'><mqttSample ts='1' t='30' lb='b' s='false'/></sample>",
        "<a.MqttSampleResult><saveConfig><label>true</label><success>true</success></saveConfig><label>b</label>"
            + "<timeStamp>1</timeStamp><success>false</success><elapsedTime>30</elapsedTime></a.MqttSampleResult>"
      })
  void aSampleCountsWhateverItsElement(String sample) throws IOException {
    Result result = read("<httpSample ts='1' t='10' lb='a' s='true'/>" + sample);

    ImportedLogs.check(List.of(result.total()), 2, 1, 10, 30, 20);
    assertThat(result.step("b").failed()).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"&#x0;", "&#0;", "&#x001B;", "&#27;", "&#xffff;", "&#xd83d;"})
  void aCharacterThatXmlForbidsIsReadWithANote(String reference) throws IOException {
    Result result =
        read(
            "<sample ts='1' t='10' lb='&#xe9;' rm='%s' s='true'><responseData>%s</responseData></sample>"
                .formatted(reference, (reference + "&amp;x").repeat(9999)));

    assertThat(result.step("é").count()).isOne();
    assertThat(result.notes())
        .anyMatch(note -> note.contains("10,000 characters that XML forbids"));
  }

  @Test
  void aNegativeTimeIsLeftOutButItsFailureCounts() throws IOException {
    Result result =
        read("1000,50,a,OK,u,text,true,0\n2000,-9,a,OK,u,text,true,0\n3000,-9,a,No,u,text,false,0");

    ImportedLogs.check(List.of(result.total()), 2, 1, 50, 50, 50);
    assertThat(result.notes()).anyMatch(note -> note.contains("2 rows with a negative time"));
  }

  @ParameterizedTest
  @CsvSource({
    "10.0.0.1:1099-Users 1-1,, 10.0.0.2:1099-Users 1-1,, 30 50 30",
    "load-1-my-users 1-4,, load-2-my-users 1-1,, 30 50 30",
    "Users 1-1, alpha, Users 1-1, beta, 30 50 30",
    "h:1099-Users 1-1, h, h:1100-Users 1-1, h, 30 50 30",
    "web-users 1-1,, api-users 2-1,, 30 20 30",
    "Users 1-1,, setUp Users 1-1,, 30 20 30"
  })
  void theUsersOfSeveralEnginesAddUp(
      String thread, String host, String otherThread, String otherHost, String expected)
      throws IOException {
    String rows =
        """
        timeStamp,elapsed,success,allThreads,threadName,Hostname
        1000,10,true,30,%1$s,%2$s
        2100,10,true,20,%3$s,%4$s
        3100,10,true,30,%1$s,%2$s
        """
            .formatted(thread, host, otherThread, otherHost)
            .replace("null", "");
    List<String> users = new ArrayList<>();
    try (ImportedLog log = log(rows)) {
      assertThat(log.levels()).containsExactly(expected.contains("50") ? 50 : 30);
      log.replay(
          List.of(),
          entry -> {
            if (entry instanceof Interval interval) {
              users.add("" + interval.users());
            }
          });
    }

    assertThat(String.join(" ", users)).isEqualTo(expected);
  }
}
