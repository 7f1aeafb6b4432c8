package dev.proofload.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.secrets.Redaction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:oracle:thin:ann/tiger@db:1521/x      | tiger
          jdbc:oracle:thin:c##ann/t:g/r@//db/x      | t:g/r
          jdbc:oracle:thin:ann/"ti@ger"@db          | ti@ger
          jdbc:mysql://ann:ti%22ger@db/x            | ti"ger
          jdbc:postgresql://db/x?password=ti%5Cger  | ti\\ger
          """)
  void thePasswordInAUrlIsMaskedWhereverItIsQuoted(String url, String password) {
    assertThat(Redaction.ofSecrets("denied <" + password + ">", Database.at(url).secrets()))
        .isEqualTo("denied <***>");
  }
}
