package dev.proofload.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.jvm.GcTuning;
import dev.proofload.source.ClassPath;
import dev.proofload.source.UserClass;
import dev.proofload.store.PlanInputs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a coordinator's disk, through a node's cache, to the plan that the node builds. */
class FileTransferTest {
  @TempDir Path here;
  @TempDir Path there;
  private final JobBundle bundle = new JobBundle();
  private FileCache cache;

  @BeforeEach
  void openCache() throws IOException {
    cache = new FileCache(there.resolve("cache"), 1000);
  }

  private NodeJob pack() {
    return bundle.pack(List.of(), GcTuning.THROUGHPUT);
  }

  private NodeJob send() {
    NodeJob job = pack();
    bundle.send(
        job.files().stream().map(NodeJob.File::hash).toList(),
        request -> {
          try {
            for (ClusterProtocol.Chunk chunk :
                ClusterProtocol.read(ClusterProtocol.write(request), ClusterProtocol.Store.class)
                    .pieces()) {
              cache.store(chunk);
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    return job;
  }

  private JobWorkspace unpack(NodeJob job) throws IOException {
    JobWorkspace workspace = new JobWorkspace(there.resolve("run"), job);
    workspace.fill(cache);
    return workspace;
  }

  private List<Path> cached() throws IOException {
    try (Stream<Path> files = Files.list(there.resolve("cache"))) {
      return files.toList();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1 << 20, (5 << 19) + 3})
  void aFileOfAnySizeArrives(int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(1).nextBytes(bytes);
    Path file = bundle.file(Files.write(here.resolve("body"), bytes));

    Path copy = unpack(send()).file(file);

    assertThat(copy).startsWith(there).hasBinaryContent(bytes);
  }

  @Test
  void aNodeBuildsFromWhatThePlanReadAndNothingElse() throws IOException {
    Path feed = Files.writeString(here.resolve("rows.csv"), "name\nann\n");
    Path main =
        Files.writeString(
            here.resolve("Main.java"),
            "public class Main implements dev.proofload.Scenario {"
                + " public void run(dev.proofload.User user) { new Helper(); } }");
    Files.writeString(here.resolve("Helper.java"), "class Helper {}");
    Files.writeString(here.resolve("Unused.java"), "class Unused {}");
    Files.createDirectories(here.resolve("lib/classes"));
    Files.writeString(here.resolve("lib/notes.txt"), "private");
    Files.write(here.resolve("lib/a.jar"), Arrays.copyOf(new byte[] {80, 75, 5, 6}, 22));
    Supplier<String> build =
        () -> {
          ClassPath.of(List.of(here + "/lib/*", here + "/lib/classes"));
          return UserClass.compile(main).type().getName()
              + Feed.of(feed, Feed.Order.CYCLE).row(0).get("name")
              + PlanInputs.environment().get("PATH");
        };
    String built = PlanInputs.from(bundle, build);
    NodeJob job = send();
    JobWorkspace.deleteTree(here);

    assertThat(PlanInputs.from(unpack(job), build)).isEqualTo(built);
    assertThat(job.files())
        .map(file -> here.relativize(Path.of(file.path())).toString())
        .containsExactlyInAnyOrder("rows.csv", "Main.java", "Helper.java", "lib/a.jar");
    assertThat(job.environment()).isEqualTo(Map.of("PATH", System.getenv("PATH")));
  }

  @Test
  void theCacheShowsNeitherAFileNorItsKey() throws IOException {
    Path file = bundle.file(Files.writeString(here.resolve("users.csv"), "ann,hunter2"));
    send();

    Path entry = cached().getFirst();
    assertThat(cache.has(FileCache.hash(file))).isTrue();
    assertThat(entry + Files.readString(entry, ISO_8859_1))
        .doesNotContain("hunter2", "users", FileCache.hash(file));
  }

  @Test
  void aDamagedEntryIsNeverUsedAndIsSentAgain() throws IOException {
    bundle.file(Files.writeString(here.resolve("users.csv"), "ann"));
    NodeJob job = send();
    Files.writeString(cached().getFirst(), "bob");

    assertThatThrownBy(() -> unpack(job)).hasMessageContaining("users.csv changed");
    assertThat(cache.has(job.files().getFirst().hash())).isFalse();
  }

  @Test
  void aFullCacheDropsWhatWasUsedLongestAgo() throws IOException {
    Path old = bundle.file(Files.writeString(here.resolve("old"), "o".repeat(600)));
    Path recent = bundle.file(Files.writeString(here.resolve("recent"), "r".repeat(600)));
    send();
    cached().forEach(entry -> entry.toFile().setLastModified(0));
    cache.copy(FileCache.hash(recent), there.resolve("copy"));

    cache.trim();

    assertThat(cache.has(FileCache.hash(old))).isFalse();
    assertThat(cache.has(FileCache.hash(recent))).isTrue();
  }

  @Test
  void whatCanBeReadOnlyOnceIsRefused() {
    bundle.file(Path.of("/dev/null"));

    assertThatThrownBy(this::pack).isInstanceOf(BadInput.class).hasMessageContaining("a pipe");
  }
}
