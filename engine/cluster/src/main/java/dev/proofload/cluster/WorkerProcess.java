package dev.proofload.cluster;

import dev.proofload.jvm.JvmCommand;
import dev.proofload.text.Text;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link WorkerJvm} as its node sees it. */
final class WorkerProcess implements AutoCloseable {
  /** Stops a scenario that prints in each iteration from flooding the network. */
  private static final int MAX_LINES_PER_SECOND = 100;

  private static final int MAX_LINE_LENGTH = 2000;

  final WorkerPipe pipe;
  private final Process process;
  private final Thread printer;

  /** Returns once the worker has connected, and has been sent its job. */
  WorkerProcess(String mainClass, JobWorkspace workspace, Consumer<String> printed)
      throws IOException {
    // A socket's path must be short, and a temporary folder is private.
    Path socket = Files.createTempDirectory("proofload").resolve("node");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      List<String> arguments = new ArrayList<>(JvmCommand.of(workspace.job().tuning()).arguments());
      arguments.add(absolute(arguments.removeLast()));
      arguments.addAll(List.of(mainClass, socket.toString(), workspace.root().toString()));
      process =
          new ProcessBuilder(arguments)
              .directory(workspace.workingFolder().toFile())
              .redirectErrorStream(true)
              .start();
      process.getOutputStream().close();
      printer =
          Thread.ofPlatform()
              .name("proofload-printer")
              .daemon()
              .start(
                  () -> {
                    // A JVM that cannot start never connects, so its exit must end the accept().
                    try (server;
                        BufferedReader output = process.inputReader()) {
                      forward(output, printed);
                    } catch (IOException e) {
                      // The worker has ended, which the pipe reports.
                    }
                  });
      pipe = new WorkerPipe(server.accept());
    } catch (ClosedChannelException e) {
      throw new IOException("its Java ended at once", e);
    } finally {
      JobWorkspace.deleteTree(socket.resolveSibling(""));
    }
    pipe.send(() -> ClusterProtocol.write(workspace.job()));
  }

  private static String absolute(String classPath) {
    return Stream.of(classPath.split(File.pathSeparator, -1))
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static void forward(BufferedReader output, Consumer<String> printed) throws IOException {
    long second = 0;
    int lines = 0;
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      long now = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime());
      lines = now == second ? lines + 1 : 1;
      second = now;
      if (lines <= MAX_LINES_PER_SECOND) {
        printed.accept(Text.shorten(line, MAX_LINE_LENGTH));
      } else if (lines == MAX_LINES_PER_SECOND + 1) {
        printed.accept("(the rest of this second's lines are left out)");
      }
    }
  }

  /** Closes the pipe, which stops the load. Waits for the worker to exit, or kills it. */
  @Override
  public void close() {
    pipe.close();
    try {
      if (!process.waitFor(WorkerJvm.STOP_TIMEOUT.toSeconds() + 1, TimeUnit.SECONDS)) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().waitFor();
      }
      printer.join(1000);
    } catch (InterruptedException e) {
      process.destroyForcibly();
      Thread.currentThread().interrupt();
    }
  }

  /** The exit status, after {@link #close}. */
  String status() {
    return process.isAlive() ? "unknown" : "" + process.exitValue();
  }
}
