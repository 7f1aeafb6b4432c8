package dev.proofload.importers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.importers.results.JtlImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OversizeTest {
  @TempDir Path folder;

  @Test
  void aLongListOfIdsIsImported() throws IOException {
    String ids = "123456,".repeat(3000);

    assertThat(ImportedPlan.curl("curl https://shop.test/ -d ids=" + ids, folder).text())
        .contains(ids);
  }

  @Test
  void noRequestOrTagGrowsWithoutLimit() throws IOException {
    assertThatThrownBy(
            () ->
                ImportedPlan.har(
                    "{\"log\":{\"entries\":[{\"request\":[" + "1,".repeat(100_001), folder))
        .hasMessageContaining("visit.har:1: This entry has over 100,000 values");
    assertThatThrownBy(() -> ImportedPlan.curl("curl " + "a ".repeat(100_001), folder))
        .hasMessageContaining("100,000 words");
    assertThatThrownBy(() -> ImportedPlan.curl("curl a " + "-H a:b ".repeat(1001), folder))
        .hasMessageContaining("1,000 headers");
    Path xml =
        Files.writeString(folder.resolve("a.jtl"), "<testResults><!--" + "a".repeat(5 << 20));
    assertThatThrownBy(() -> JtlImporter.read(xml, "")).hasMessageContaining("over 4 MiB");
  }
}
