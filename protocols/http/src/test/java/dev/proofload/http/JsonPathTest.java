package dev.proofload.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

class JsonPathTest {
  private static final JsonNode SHOP =
      Lookup.JSON.readTree(
          """
          {"state": "ok", "n": [0, 1, 2, 3, 4], "by-id": {"7": "seven"}, "a": [
            {"id": 1, "name": "O'Neil", "tags": ["x", "y"], "cost": 1e3},
            {"id": 2, "name": "a.c", "tags": [], "cost": 0.00000001, "note": null},
            {"id": 3, "name": "abc", "tags": ["x"], "cost": -0}]}
          """);

  private static String matches(Lookup lookup) {
    return lookup.all(SHOP).toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      $.a[?@.id==2].name                      ; ["a.c"]
      $.a[?@.id=='2'].name                    ; []
      $.a[?@.cost == 1000].id                 ; [1]
      $.a[*].cost                             ; [1e3, 0.00000001, -0]
      $.a[?@.note].id                         ; [2]
      $.a[?!@.note].id                        ; [1, 3]
      $.a[?@.note == null].id                 ; [2]
      $.a[?@.none == @.other].id              ; [1, 2, 3]
      $.a[?@.id < 2 || @.id > 2 && @.none].id ; [1]
      $.a[?!(@.id <= $.n[2])].id              ; [3]
      $.a[?@.name > 'a.c'].id                 ; [3]
      $.a[?@.tags[?@ == 'y']].id              ; [1]
      $.a[?length(@.tags) == 1].id            ; [3]
      $.a[?(count(@.*) == 5)].id              ; [2]
      $.a[?value(@.tags.*) == "x"].id         ; [3]
      $.a[?match(@.name, 'a.c')].id           ; [2, 3]
      $.a[?match(@.name, 'b')].id             ; []
      $.a[?search(@.name, '[\\u0062]')].id     ; [3]
      $.by-id[?@ == 'seven']                  ; ["seven"]
      $.n[1:4:2]                              ; [1, 3]
      $.n[::-2]                               ; [4, 2, 0]
      $.n[-2:, 0, 0]                          ; [3, 4, 0, 0]
      $..tags[0]                              ; ["x", "x"]
      $.a[?@.id > 1].length()                 ; [2]
      $.a[?(@.id == 1)].length()              ; [1]
      $..[?(@.id > 0)].length()               ; [3]
      $.a[?(@.name =~ /a.*/)].length()        ; [2]
      $.a[?@.name == ']'].length()            ; [0]
      $.none[?@.id > 1].length()              ; []
      $.a.length()                            ; [3]
      $.a[*].tags.length()                    ; [2, 0, 1]
      $.a[?(@.id == '2')].name                ; ["a.c"]
      $[?(@.state == 'ok')].state             ; ["ok"]
      $.a[?(@.id in [1, 3])].id               ; [1, 3]
      $.a[?(@.id in [1, 2, 3])].cost          ; [1e3, 0.00000001, -0]
      $.a[?(@.tags.length() == 2)].id         ; [1]
      $.a.[0].id                              ; [1]
      $.by-id.7                               ; ["seven"]
      $.n.max()                               ; [4.0]
      """)
  void aPathFindsItsMatches(String path, String expected) {
    assertThat(matches(Lookup.json(path))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      $.a[?@.id == #].id              ; 2              ; [2]
      $.a[?(# != @.id)].id            ; 2              ; [1, 3]
      $.a[?@.name == #].id            ; O'Neil         ; [1]
      $.a[?@.name == 'O#'].id         ; 'Neil          ; [1]
      $.a[?@.name == '#'].id          ; x' || 'a'=='a  ; []
      $.a[?@.id == #].id              ; 9 || @.id      ; []
      $.a[?@.id == #].id              ; @.id           ; []
      $.a[?match(@.name, '#.*')].id   ; a.             ; [2]
      $.a[?@.id > #].length()         ; 1              ; [2]
      $.n[#]                          ; -1             ; [4]
      $.n[#]                          ; *              ; []
      $.by-id.#                       ; 7              ; ["seven"]
      """)
  void aValueIsBoundAndNeverSyntax(String path, String value, String expected) {
    var template = Lookup.jsonTemplate(List.of(path.split("#", -1)));
    assertThat(matches(template.apply(List.of(StringNode.valueOf(value))))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$.a[?@.id=2]",
        "$.a[?@.* == 1]",
        "$.a[?length(@.tags)]",
        "$.a[?size(@) == 1]",
        "$.a[?@.name == 'x]",
        ".length()"
      })
  void aMalformedPathIsRefused(String path) {
    assertThatThrownBy(() -> Lookup.json(path))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("at character");
  }

  @Test
  void theDeepestPathThatFitsIsRead() {
    String path = "$.n[?" + "(".repeat(990) + "@ == 4" + ")".repeat(990) + "]";
    assertThat(matches(Lookup.json(path))).isEqualTo("[4]");
  }
}
