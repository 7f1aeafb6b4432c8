import dev.proofload.Failure;
import dev.proofload.Scenario;
import dev.proofload.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** Writes, renames, reads and deletes files, in a folder of its own under the setting "folder". */
public class FileSystem implements Scenario {
  private Path folder;

  @Override
  public void start(User user) throws IOException {
    Path parent = Path.of(user.setting("folder", System.getProperty("java.io.tmpdir")));
    folder = Files.createTempDirectory(parent, "soak");
  }

  @Override
  public void run(User user) throws IOException {
    byte[] written = new byte[user.random().nextInt(256 * 1024)];
    user.random().nextBytes(written);
    Path draft = folder.resolve("draft");
    Path file = folder.resolve("file");
    try {
      user.step("write", () -> Files.write(draft, written));
      user.step("rename", () -> Files.move(draft, file));
      if (!Arrays.equals(written, user.call("read", () -> Files.readAllBytes(file)))) {
        throw new Failure("corrupt", "the file came back changed");
      }
    } finally {
      Files.deleteIfExists(draft);
      Files.deleteIfExists(file);
    }
    user.think(Duration.ofMillis(10));
  }

  @Override
  public void stop(User user) throws IOException {
    Files.delete(folder);
  }
}
