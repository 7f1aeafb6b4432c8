package dev.proofload.jdbc.probe;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlSanitizerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          select a1, "it's" from t2 where x = $1       | select a1, "it's" from t2 where x = $1
          update t set a = $1 where b = $2             | update t set a = $1 where b = $2
          ALTER ROLE ann PASSWORD 'it''s' valid        | ALTER ROLE ann PASSWORD ? valid
          call pay(4111111111111111, -1.5e-3, 0xFF)    | call pay(?, -?, ?)
          do $x$ begin perform $$a$$; end $x$ language | do ? language
          select /* ann /* nested */ 42 */ a -- ann    | select a
          call f(E'a\\'secret', b)                     | call f(?
          call f('never closed                         | call f(?
          SET app.tenant = acme                        | SET app.tenant = ?
          alter role ann set app.key to "secret"       | alter role ann set app.key to ?
          """)
  void literalsAndCommentsAreTakenOut(String sent, String kept) {
    assertThat(SqlSanitizer.withoutLiterals(sent)).isEqualTo(kept);
  }

  @Property(seed = "1", tries = 500)
  void nothingInALiteralSurvives(
      @ForAll @StringLength(max = 12) @Chars({'\'', '\\', '"', '$', '-', '/', '*', '\n', 'z'})
          String value) {
    String plain = "'" + value.replace("'", "''") + "z'";
    String escaped = "E'" + value.replace("\\", "\\\\").replace("'", "\\'") + "z'";
    assertThat(SqlSanitizer.withoutLiterals("call f(%s, %s, %s)".formatted(plain, escaped, plain)))
        .startsWith("call f(?")
        .doesNotContain("z");
  }
}
