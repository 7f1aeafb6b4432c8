package dev.proofload.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** What it takes to run other people's programs in a test. */
public final class Programs {
  private Programs() {}

  /**
   * Finds a program on the PATH, in /usr/sbin, or in the folders given. Without it the calling test
   * is skipped, or fails under {@code CI=true}.
   */
  public static Path require(String name, Path... folders) {
    return find(name, folders).orElseThrow(() -> missing(name));
  }

  /** Looks where {@link #require} does. */
  public static Optional<Path> find(String name, Path... folders) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    return Stream.concat(
            Stream.of((path + File.pathSeparator + "/usr/sbin").split(File.pathSeparator, -1))
                .map(Path::of),
            Stream.of(folders))
        .map(folder -> folder.resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** Throw this to skip a test for lack of a program. It fails the test under {@code CI=true}. */
  public static RuntimeException missing(String name) {
    String message = name + " is not installed; ./dev test installs it where it can";
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(message);
    }
    return new TestAbortedException(message);
  }

  /** A loopback port on which nothing listens. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The first of some free ports in a row, below those that the system gives to connections. */
  public static int freePorts(int count) {
    while (true) {
      int first = ThreadLocalRandom.current().nextInt(10_000, 32_000);
      if (IntStream.range(first, first + count).allMatch(Programs::isFree)) {
        return first;
      }
    }
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  /** Runs a command in a folder to its end, and throws with its output if it fails. */
  public static void run(Path folder, List<String> command) {
    try {
      Process process =
          new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
      List<String> output = process.inputReader().lines().toList();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " failed:\n" + String.join("\n", output));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes a folder and all that is in it. */
  public static void delete(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
