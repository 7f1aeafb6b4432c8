package dev.proofload.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WritersTest {
  private static Table table(String... names) {
    return Table.of("Name|>Change", Stream.of(names).map(name -> Row.of(Tone.PLAIN, name, "-0.5")));
  }

  @Test
  void aSpreadsheetFindsNumbersAndNoFormula() {
    assertThat(CsvFormat.of(table("=1+1", " @SUM(A1)", "-2+3", "a;=1", "say \"a, b\"")).lines())
        .containsExactly(
            "Name,Change",
            "'=1+1,-0.5",
            "' @SUM(A1),-0.5",
            "'-2+3,-0.5",
            "a;'=1,-0.5",
            "\"say \"\"a, b\"\"\",-0.5");
    assertThat(CsvFormat.number(0.00000012345678)).isEqualTo("0.000000123457");
  }

  @Test
  void markdownKeepsNamesAsText() {
    assertThat(MarkdownFormat.of(table("a|b", "<img src=x>", "[a](http://b)", "@all\n*")).lines())
        .containsExactly(
            "| Name | Change |",
            "| --- | --: |",
            "| a\\|b | -0.5 |",
            "| \\<img src=x\\> | -0.5 |",
            "| \\[a\\](http:&#8203;//b) | -0.5 |",
            "| @&#8203;all \\* | -0.5 |");
  }
}
