package dev.proofload.feed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeedFileTest {
  private static final List<String> CLEAN = List.of("zoë=hunter2", "bob=c:\\");

  @TempDir Path folder;

  @Test
  void emptyRowsAreSkippedUpToALimit() throws IOException {
    Path file = folder.resolve("blank.csv");
    Files.writeString(file, "name,age\nann,3\n" + ",\n".repeat(1 << 20));
    assertThat(FeedFile.read(file).size()).isOne();

    for (String blank :
        List.of(
            "\r\n".repeat(1_100_001),
            (" ".repeat(999) + "\n").repeat(20_001),
            ("\n".repeat(600_000) + "bob,4\n").repeat(2))) {
      Files.writeString(file, "name,age\nann,3\n" + blank);
      assertThatThrownBy(() -> FeedFile.read(file))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining("over 1,100,000 empty rows");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,pass_word\nzoë,hunter2\nbob,c:\\\n",
        "\ufeffname,pass_word\r\nzoë,hunter2\r\nbob,c:\\",
        "name,pass_word\rzoë,hunter2\rbob,c:\\\r",
        "\n\nname,pass_word\n\nzoë,hunter2\n,\n  \nbob,c:\\\n,\n\n",
        "name;pass_word\nzoë;hunter2\nbob;c:\\\n",
        "name\tpass_word\nzoë\thunter2\nbob\tc:\\\n",
        "name|pass_word\nzoë|hunter2\nbob|c:\\\n",
        "sep=:\nname:pass_word\nzoë:hunter2\nbob:\"c:\\\"\n",
        "\"name\";\"pass_word\"\n\"zoë\";\"hunter2\"\n\"bob\";\"c:\\\"\n\n",
        "Accounts\nname,pass_word\nzoë,hunter2\nbob,c:\\\n",
        "Accounts,\n,\nname,pass_word\nzoë,hunter2\nbob,c:\\\n",
        "Accounts, March\nname;pass_word\nzoë;hunter2\nbob;c:\\\n",
        "Made,today\n\nid,name,pass_word\n1,zoë,hunter2\n2,bob,c:\\\n",
        "NAME , Pass Word\nzoë , \"hunter2\"\nbob, c:\\\n",
        ",name,pass_word,,\n0,zoë,hunter2,,\n1,bob,c:\\,,\n",
        "name,pass_word\nzoë,hunter2\n\ufeffname,pass_word\nbob,c:\\\n",
        "name;pass_word;price\nzoë;hunter2;1,5\nbob;c:\\;2,5\n"
      })
  void csvAsPeopleSaveItReadsLikeTheCleanFile(String text) throws IOException {
    assertThat(accounts(feed("a.csv", text, UTF_8))).isEqualTo(CLEAN);
  }

  @Test
  void utf16WithAMarkIsRead() throws IOException {
    String text = "\ufeffname\tpassword\r\nzoë\thunter2\r\nbob\t\"c:\\\"\r\n";
    assertThat(accounts(feed("a.txt", text, UTF_16LE))).isEqualTo(CLEAN);
    assertThat(accounts(feed("a.txt", text, UTF_16BE))).isEqualTo(CLEAN);
  }

  @Test
  void oneColumnKeepsItsCommasAndSpaces() throws IOException {
    assertThat(rows(feed("a.csv", "query\nhats\n red, shoes\nsocks\n", UTF_8)))
        .extracting(row -> row.get("query"))
        .containsExactly("hats", " red, shoes", "socks");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n%s\n", "\ufeff%s\r\n\r\n%s", "[\n%s,\n%s\n]"})
  void jsonLinesAndArraysAreRead(String shape) throws IOException {
    String text =
        shape.formatted(
            "{\"name\":\"zoë\",\"password\":\"hunter2\"}",
            "{\"password\":\"c:\\\\\",\"name\":\"bob\"}");
    assertThat(accounts(feed("a.jsonl", text, UTF_8))).isEqualTo(CLEAN);
  }

  @Test
  void jsonValuesKeepTheirSpelling() throws IOException {
    Feed feed = feed("a.json", "{\"a\":1.10,\"b\":null,\"c\":{\"d\": [1.10, true]}}", UTF_8);
    assertThat(feed.row(0).values())
        .isEqualTo(Map.of("a", "1.10", "b", "", "c", "{\"d\":[1.10,true]}"));
  }

  @Test
  void aColumnIsCheckedBeforeAnyLoad() throws IOException {
    Feed feed = feed("a.jsonl", "{\"Name\":1,\"age\":2}\n{\"Name\":1,\"town\":2}\n", UTF_8);
    assertThat(feed.column("name")).isEqualTo("Name");
    assertThatThrownBy(() -> feed.column("age")).hasMessageContaining(":2: the row has no 'age'");
    assertThatThrownBy(() -> feed.column("town")).hasMessageContaining(":1: the row has no 'town'");
    assertThatThrownBy(() -> feed.column("nmae")).hasMessageContaining("Did you mean 'Name'?");
  }

  @Test
  void unitsWithNoNumbersUnderThemAreData() throws IOException {
    Feed feed = feed("a.csv", "code,sign\nUSD,$\nEUR,€\nGBP,£\n", UTF_8);
    assertThat(feed.size()).isEqualTo(3);
    assertThat(feed.row(0).get("sign") + feed.row(1).get("sign")).isEqualTo("$€");
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of("a.csv", "", ":1: the file is empty"),
        Arguments.of("a.csv", "a,b\n", "has no rows"),
        Arguments.of("a.csv", "a,b\n1,2\nhunter2\n", ":3: the row has 1 value, but"),
        Arguments.of("a.csv", "a,b\n1,hunter2,3\n4,5,6\n", ":2: the row has 3 values, but"),
        Arguments.of("a.csv", "a,b\n1,2\n3,\"hunter2\n5,6\n", ":3: a quote is never closed"),
        Arguments.of("a.csv", "a,b\n1,2\n3,\"x\\\"hunter2\"\n", ":3: text follows a closing"),
        Arguments.of("a.csv", "a,b\n1,2\né,hunter2\n", ":3: this is not UTF-8"),
        Arguments.of("a.csv", "a,b;c\n1,hunter2;3\n", "both ',' and ';'"),
        Arguments.of("a.csv", "a,b\n,(ms)\nx,1\n", ":2: this looks like a row of units"),
        Arguments.of("a.csv", "a,b,c\n,,$\nx,hunter2,1.50\n", ":2: this looks like a row of units"),
        Arguments.of("a.csv", "a;b;c\n;kg;EUR\nx;1,5;2\n", ":2: this looks like a row of units"),
        Arguments.of("a.csv", "a,b,c\n-,%,km/h\nx,1,2\n", ":2: this looks like a row of units"),
        Arguments.of("a.csv", "wait\nms\n10\n", ":2: this looks like a row of units"),
        Arguments.of("a.csv", "a,b,c\nx,y,1\nTotal,,1\n", ":3: this looks like a row of totals"),
        Arguments.of("a.csv", "a,b,a\n1,2,hunter2\n", "columns 1 and 3 have the same name"),
        Arguments.of("a.csv", "ann@example.com,hunter2\nb,c\n", ":1: this looks like a row"),
        Arguments.of("a.jsonl", "{\"a\":1}\n{\"a\":hunter2}\n", ":2: this is not valid JSON"),
        Arguments.of("a.jsonl", "{\"a\":1}\n\"hunter2\"\n", ":2: a row must be an object"),
        Arguments.of("a.jsonl", "{\"a\":1,\"a\":\"hunter2\"}", ":1: a row has the same key"),
        Arguments.of("a.jsonl", "{\"a\":1}\n{\"a\":\"éhunter2\"}", ":2: this is not UTF-8"),
        Arguments.of("a.json", "[".repeat(2) + "]]", ":1: a row must be an object"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsNamedWithoutQuotingTheRow(String name, String text, String message) {
    assertThatThrownBy(() -> feed(name, text, ISO_8859_1))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll(name, message)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void aMissingFileIsNamed() {
    assertThatThrownBy(() -> Feed.of(folder.resolve("gone.csv"), Feed.Order.ONCE))
        .hasMessageEndingWith("gone.csv: there is no such file.");
  }

  @Test
  void spooledRowsAreReadInAnyOrderByInterruptedThreads() throws IOException {
    String text =
        IntStream.range(0, 5000)
            .mapToObj(i -> i + ",é" + i)
            .collect(Collectors.joining("\n", "id,name\n", ""));
    Path file = Files.writeString(folder.resolve("big.csv"), text);
    FeedFile feed = FeedFile.read(file, 1000);
    Files.delete(file);
    IntStream.range(0, 5000)
        .parallel()
        .map(i -> i * 7919 % 5000)
        .forEach(
            i -> {
              Thread.currentThread().interrupt();
              Map<String, String> row = feed.row(i);
              assertThat(Thread.interrupted()).isTrue();
              assertThat(row).isEqualTo(Map.of("id", "" + i, "name", "é" + i));
            });
  }

  @Property(tries = 100, seed = "1")
  void anyQuotedValueComesBack(
      @ForAll @Size(min = 1, max = 6)
          List<
                  @Chars({'a', 'é', ',', ';', '|', '\t', '"', '\\', '\n', ' '})
                  @StringLength(max = 6) String>
              values,
      @ForAll @IntRange(max = 3) int style,
      @ForAll boolean spooled)
      throws IOException {
    char separator = ",;\t|".charAt(style);
    Path file = Files.createTempFile("feed", ".csv");
    try {
      Files.writeString(
          file,
          values.stream()
              .map(value -> "x" + separator + '"' + value.replace("\"", "\"\"") + '"')
              .collect(Collectors.joining("\n", "id" + separator + "value\n", "")));
      FeedFile feed = FeedFile.read(file, spooled ? 0 : Long.MAX_VALUE);
      assertThat(LongStream.range(0, feed.size()).mapToObj(i -> feed.row(i).get("value")))
          .isEqualTo(values);
    } finally {
      Files.delete(file);
    }
  }

  @Test
  void csvSpectrumGivesItsPublishedAnswers() throws IOException {
    Path data = Path.of("../../../shared/data/csv");
    assumeTrue(Files.isDirectory(data), "the csv-spectrum files are not at " + data);
    try (Stream<Path> files = Files.list(data)) {
      assertThat(files.filter(file -> file.toString().endsWith(".csv")))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(rows(Feed.of(file, Feed.Order.ONCE)))
                      .isEqualTo(
                          Json.MAPPER.readValue(
                              Path.of(file.toString().replace(".csv", ".json")), List.class)));
    }
  }

  private Feed feed(String name, String text, Charset charset) throws IOException {
    return Feed.of(Files.writeString(folder.resolve(name), text, charset), Feed.Order.CYCLE);
  }

  private static List<Map<String, String>> rows(Feed feed) {
    return LongStream.range(0, feed.size()).mapToObj(i -> feed.row(i).values()).toList();
  }

  private static List<String> accounts(Feed feed) {
    return LongStream.range(0, feed.size())
        .mapToObj(feed::row)
        .map(row -> row.get("name") + "=" + row.get("password"))
        .toList();
  }
}
