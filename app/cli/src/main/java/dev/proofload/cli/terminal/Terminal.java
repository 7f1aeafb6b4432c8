package dev.proofload.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.report.Table.Tone;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Json;
import dev.proofload.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;

/**
 * The two output streams. Results go to standard output and progress to standard error. Each print
 * first erases the live view, so that the next redraw overwrites nothing.
 */
public final class Terminal {
  private final Lock lock = new ReentrantLock();
  private final Output out;
  private final Output err;
  private volatile Output mainOutput;
  private int liveLineCount;
  private boolean midLine;

  public Terminal(
      OutputStream out,
      TerminalCapabilities outScreen,
      OutputStream err,
      TerminalCapabilities errScreen) {
    this.out = new Output(out, outScreen);
    this.err = new Output(err, errScreen);
    this.mainOutput = this.out;
  }

  /**
   * Wraps the process's streams, and redirects {@code System.out} and {@code System.err} through
   * them.
   */
  public static Terminal replaceSystemStreams() {
    Terminal console =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            TerminalCapabilities.of(SystemStream.Output),
            new FileOutputStream(FileDescriptor.err),
            TerminalCapabilities.of(SystemStream.Error));
    System.setOut(console.out());
    System.setErr(console.err());
    return console;
  }

  /** From now on only {@link #printJson} reaches standard output, and the rest standard error. */
  public void reserveForJson() {
    mainOutput = err;
  }

  public void printJson(Object value) {
    byte[] bytes = Json.pretty(value).getBytes(UTF_8);
    out.write(bytes, 0, bytes.length);
  }

  public PrintStream out() {
    OutputStream current =
        new OutputStream() {
          @Override
          public void write(int b) {
            mainOutput.write(b);
          }

          @Override
          public void write(byte[] bytes, int from, int length) {
            mainOutput.write(bytes, from, length);
          }
        };
    return new PrintStream(current, true, UTF_8);
  }

  public PrintStream err() {
    return new PrintStream(err, true, UTF_8);
  }

  /** Why a write to standard output failed, unless its reader closed the pipe. */
  public Optional<String> outputError() {
    return Optional.ofNullable(out.writeError)
        .map(FileErrors::of)
        .filter(why -> !why.contains("pipe"));
  }

  /** Prints an error that is not a bug in Proofload to standard error. */
  public void printError(String message) {
    String lines = message.lines().map(Text::plain).collect(Collectors.joining("\n"));
    err().println(errScreen().paint(Tone.BAD, "proofload:") + " " + lines);
  }

  public TerminalCapabilities outScreen() {
    return mainOutput.screen;
  }

  public TerminalCapabilities errScreen() {
    return err.screen;
  }

  /** Draws lines on standard error in place of those drawn last. */
  void drawLiveLines(List<String> lines) {
    lock.lock();
    try {
      StringBuilder text = new StringBuilder(midLine && !lines.isEmpty() ? "\n" : "");
      text.append(liveLineCount > 0 ? "\r\033[" + liveLineCount + "A\033[J" : "");
      // With wrapping off, a long line takes one row like any other.
      lines.forEach(line -> text.append("\033[?7l").append(line).append("\033[?7h\n"));
      byte[] bytes = text.toString().getBytes(UTF_8);
      err.send(bytes, 0, bytes.length);
      liveLineCount = lines.size();
      midLine &= lines.isEmpty();
    } finally {
      lock.unlock();
    }
  }

  private final class Output extends OutputStream {
    private final OutputStream stream;
    private volatile @Nullable IOException writeError;
    private final TerminalCapabilities screen;

    Output(OutputStream stream, TerminalCapabilities screen) {
      this.stream = stream;
      this.screen = screen;
    }

    /** A run continues after its output is closed. */
    synchronized void send(byte[] bytes, int from, int length) {
      try {
        stream.write(bytes, from, length);
        stream.flush();
      } catch (IOException e) {
        writeError = e;
      }
    }

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
      if (!screen.interactive() || length == 0) {
        send(bytes, from, length);
        return;
      }
      lock.lock();
      try {
        drawLiveLines(List.of());
        send(bytes, from, length);
        midLine = bytes[from + length - 1] != '\n';
      } finally {
        lock.unlock();
      }
    }
  }
}
