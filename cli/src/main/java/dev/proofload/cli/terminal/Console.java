package dev.proofload.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.store.Json;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jline.terminal.spi.SystemStream;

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
      err.stream.writeBytes(text.toString().getBytes(UTF_8));
      pinnedLines = lines.size();
      midLine &= lines.isEmpty();
    } finally {
      lock.unlock();
    }
  }

  private final class Channel extends OutputStream {
    private final PrintStream stream;
    private final Screen screen;

    Channel(OutputStream stream, Screen screen) {
      this.stream = new PrintStream(stream, true, UTF_8);
      this.screen = screen;
    }

    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
      if (!screen.live() || length == 0) {
        stream.write(bytes, from, length);
        return;
      }
      lock.lock();
      try {
        pin(List.of());
        stream.write(bytes, from, length);
        midLine = bytes[from + length - 1] != '\n';
      } finally {
        lock.unlock();
      }
    }
  }
}
