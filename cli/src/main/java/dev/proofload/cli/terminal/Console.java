package dev.proofload.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.report.Table.Tone;
import dev.proofload.store.FileTrouble;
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
 * The two output streams. Answers go to standard output and progress to standard error. Whatever is
 * printed takes the live view away first, so that the view's next drawing overwrites nothing.
 */
public final class Console {
  private final Lock lock = new ReentrantLock();
  private final Channel out;
  private final Channel err;
  private volatile Channel answers;
  private int pinnedLines;
  private boolean midLine;

  public Console(OutputStream out, Screen outScreen, OutputStream err, Screen errScreen) {
    this.out = new Channel(out, outScreen);
    this.err = new Channel(err, errScreen);
    this.answers = this.out;
  }

  /** The process's own streams, through which scenarios print as well from now on. */
  public static Console takeOverSystem() {
    Console console =
        new Console(
            new FileOutputStream(FileDescriptor.out),
            Screen.of(SystemStream.Output),
            new FileOutputStream(FileDescriptor.err),
            Screen.of(SystemStream.Error));
    System.setOut(console.out());
    System.setErr(console.err());
    return console;
  }

  /** From now on only {@link #json} reaches standard output, and the rest standard error. */
  public void reserveForJson() {
    answers = err;
  }

  public void json(Object value) {
    byte[] bytes = Json.pretty(value).getBytes(UTF_8);
    out.write(bytes, 0, bytes.length);
  }

  public PrintStream out() {
    OutputStream current =
        new OutputStream() {
          @Override
          public void write(int b) {
            answers.write(b);
          }

          @Override
          public void write(byte[] bytes, int from, int length) {
            answers.write(bytes, from, length);
          }
        };
    return new PrintStream(current, true, UTF_8);
  }

  public PrintStream err() {
    return new PrintStream(err, true, UTF_8);
  }

  /** Why standard output lost some of what it was given, unless its reader chose to leave. */
  public Optional<String> lostOutput() {
    return Optional.ofNullable(out.trouble)
        .map(FileTrouble::of)
        .filter(why -> !why.contains("pipe"));
  }

  /** Tells of a trouble that is not Proofload's own, on standard error. */
  public void complain(String message) {
    String lines = message.lines().map(Text::plain).collect(Collectors.joining("\n"));
    err().println(errScreen().paint(Tone.BAD, "proofload:") + " " + lines);
  }

  public Screen outScreen() {
    return answers.screen;
  }

  public Screen errScreen() {
    return err.screen;
  }

  /** Draws lines on standard error in place of those drawn last. */
  void pin(List<String> lines) {
    lock.lock();
    try {
      StringBuilder text = new StringBuilder(midLine && !lines.isEmpty() ? "\n" : "");
      text.append(pinnedLines > 0 ? "\r\033[" + pinnedLines + "A\033[J" : "");
      // With wrapping off, a long line takes one row like any other.
      lines.forEach(line -> text.append("\033[?7l").append(line).append("\033[?7h\n"));
      byte[] bytes = text.toString().getBytes(UTF_8);
      err.send(bytes, 0, bytes.length);
      pinnedLines = lines.size();
      midLine &= lines.isEmpty();
    } finally {
      lock.unlock();
    }
  }

  private final class Channel extends OutputStream {
    private final OutputStream stream;
    private volatile @Nullable IOException trouble;
    private final Screen screen;

    Channel(OutputStream stream, Screen screen) {
      this.stream = stream;
      this.screen = screen;
    }

    /** A run goes on when nobody reads it any more. */
    synchronized void send(byte[] bytes, int from, int length) {
      try {
        stream.write(bytes, from, length);
        stream.flush();
      } catch (IOException e) {
        trouble = e;
      }
    }

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
      if (!screen.live() || length == 0) {
        send(bytes, from, length);
        return;
      }
      lock.lock();
      try {
        pin(List.of());
        send(bytes, from, length);
        midLine = bytes[from + length - 1] != '\n';
      } finally {
        lock.unlock();
      }
    }
  }
}
