package dev.proofload.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;

class SubstringFinderTest {
  @Property(seed = "1", tries = 200)
  void findsWhatASearchForEachFinds(
      @ForAll List<@CharRange(from = 'a', to = 'b') @StringLength(min = 3, max = 7) String> texts,
      @ForAll @CharRange(from = 'a', to = 'b') @StringLength(max = 30) String text) {
    assertThat(new SubstringFinder(texts).in(text))
        .containsExactlyInAnyOrderElementsOf(
            texts.stream().filter(text::contains).distinct().toList());
  }
}
