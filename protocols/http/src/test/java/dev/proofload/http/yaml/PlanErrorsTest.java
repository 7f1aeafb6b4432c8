package dev.proofload.http.yaml;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.plan.PlanFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanErrorsTest extends PlanFixture {
  @Test
  void aMistakeHasItsFileLineCaretAndFix() {
    assertThatThrownBy(() -> read("# 😀\r\nsteps:\r\n  - get: /a\r\n    expcet: {status: 200}\r\n"))
        .isInstanceOf(BadInput.class)
        .hasMessage(
            folder.resolve("plan.yaml")
                + ":4:5: Unknown request step key 'expcet'. Did you mean 'expect'?\n"
                + "      expcet: {status: 200}\n"
                + "      ^");
  }

  /** In a plan here, ¶ is a line break and → a tab. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          step: [{get: /}]                                   | 1:1  | Did you mean 'steps'
          steps: [{gte: /}]                                  | 1:10 | Did you mean 'get'
          steps:¶- get: /a¶  post: /b                        | 3:3  | Start a new one
          steps:¶- get: /a¶  get: /b                         | 3:3  | here twice
          steps: [{get: /}]¶Steps: [{get: /}]                | 2:1  | here twice
          steps:¶- get: /a/${bsae}                           | 2:11 | Did you mean 'base'
          steps:¶- get: /${id}¶- {get: /, save: {id: $.id}}  | 2:9  | No step saves it before
          steps:¶- get: /${env.NOPE}                         | 2:9  | NOPE is not set
          steps:¶- get: /${random.9..1}                      | 2:9  | the lower first
          steps:¶- get: /${id                                | 2:9  | not closed
          steps: [{get: /${id}}]                             | 1:17 | in quotes
          feeds: {f: f.csv}¶steps:¶- get: /${f.nmae}         | 3:9  | name
          feeds: {f: nope.csv}¶steps: [{get: /}]             | 1:12 | no file
          feeds: {f: {file: f.csv, order: per-user}}¶steps: [{get: "/${f.name}"}] | 1:12 | 2 rows, too few for 10 users
          feeds: {f: {file: f.csv, order: cycel}}¶steps: [{get: /}] | 1:33 | Did you mean 'cycle'
          steps:¶- get: /¶  save: {id: '$.a[?(@.b'}          | 3:14 | JSONPath
          steps:¶- get: /¶  save: {id: {regex: '(a'}}        | 3:22 | regular expression
          steps:¶- get: /¶  save: {id: {css: 'a[['}}         | 3:20 | CSS
          steps:¶- get: /¶  until: {every: 1s}               | 3:10 | needs a condition
          steps:¶- {post: /, json: {}, form: {a: b}}         | 2:23 | cannot go together
          steps:¶→- get: /                                   | 2:1  | tab
          steps:¶- get: “/a”                                 | 2:8  | curly
          steps:¶- get: "/a¶- get: /b                        | 2:8  | never closed
          steps: [{get: /, query: {"${base}": 1}}]           | 1:26 | not in a key
          steps: [{get: "/${user}"}]                         | 1:17 | --set user=
          base:\u00a0/a¶steps: [{get: /}]                     | 1:5  | no-break space
          steps: []                                          | 1:8  | at least one step
          load: {users: 1}                                   | 1:1  | does nothing
          load: {duration: 30}¶steps: [{get: /}]             | 1:18 | not a time
          load: {rate: 5, iterations: 3}¶steps: [{get: /}]   | 1:29 | not for a rate
          load: [{rate: 5, duration: 1s}, {users: 1, duration: 1s}]¶steps: [{get: /}] | 1:33 | needs 'rate'
          steps: [{get: /}]¶require:¶- login: p95 < 1s       | 3:3  | in quotes
          steps: [{get: /}]¶require: [p95 < 1s during peak]  | 2:27 | no stage 'peak'
          steps: &a [{group: g, steps: *a}]                  | 1:30 | No anchor
          steps: [{get: /}]¶---¶steps: [{get: /}]            | 3:1  | one plan
          """)
  void eachMistakeIsPlacedAndNamed(String plan, String place, String cause) {
    write("f.csv", "name\nann\nbob\n");
    assertThatThrownBy(() -> read(plan.replace('¶', '\n').replace('→', '\t')))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("plan.yaml:" + place + ": ")
        .hasMessageContaining(cause);
    assertThat(server.seen).isEmpty();
  }

  @Test
  void sizeNestingAndAliasesAreLimited() {
    assertThatThrownBy(() -> read("#".repeat(9 << 20))).hasMessageContaining("8 MB");
    assertThatThrownBy(() -> read("[".repeat(50_000))).hasMessageContaining("100 levels");
    StringBuilder laughs = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
      laughs.append("a%1$s: &a%1$s [*a%2$s, *a%2$s, *a%2$s]\n".formatted(i, i - 1));
    }
    assertThatThrownBy(() -> read(laughs.toString())).hasMessageContaining("aliases");
  }

  @Test
  void aPlanAsPeopleSaveItReadsLikeTheCleanOne() throws IOException {
    String clean = "load:\n  rate: 5\n  max_users: 7\n  duration: 1m\nsteps:\n  - get: /a\n";
    Load load = Load.rate(5, Duration.ofMinutes(1)).maxUsers(7);
    for (String saved :
        List.of(
            clean,
            "\ufeff" + clean.replace("\n", "\r\n"),
            clean.replace("\n", "\r"),
            "---\n" + clean.replace("\n", "  \n\n") + "---\n",
            clean.replace("get", "GET").replace("load", "Load").replace("max_users", "maxUsers"),
            clean.replace("max_users", "max-users").replace("5", "'5'"))) {
      assertThat(read(saved).parts().getFirst().load()).isEqualTo(load);
    }
    Path wide = Files.writeString(folder.resolve("wide.yaml"), "\ufeff" + clean, UTF_16LE);
    Plan plan = PlanFile.at(wide).settings(settings).read();
    assertThat(plan.parts().getFirst().load()).isEqualTo(load);
  }

  @Test
  void aCharacterOfTwoUnitsMayLieAcrossTheParsersBuffer() {
    for (String pad : List.of("", " ")) {
      String plan = "steps: [{get: /}]\n#" + pad + "😀".repeat(70_000) + "\nname: last\n";
      assertThat(read(plan).title()).isEqualTo("last");
    }
  }
}
