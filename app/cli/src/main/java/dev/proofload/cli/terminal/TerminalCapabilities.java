package dev.proofload.cli.terminal;

import dev.proofload.report.Table.Tone;
import java.io.IOException;
import java.util.function.IntSupplier;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/**
 * What the terminal, pipe or file behind an output stream supports.
 *
 * @param interactive whether it is a terminal that can redraw
 */
public record TerminalCapabilities(boolean interactive, boolean color, IntSupplier columns) {
  /** A pipe or a file. */
  public static final TerminalCapabilities PLAIN =
      new TerminalCapabilities(false, false, () -> Integer.MAX_VALUE);

  static TerminalCapabilities of(SystemStream stream) {
    if (System.getenv().getOrDefault("TERM", "dumb").equals("dumb")) {
      return PLAIN;
    }
    try {
      // Query only: a full JLine terminal would change the terminal's modes and take over signals.
      TerminalProvider system = TerminalProvider.load("jni");
      if (!system.isSystemStream(stream)) {
        return PLAIN;
      }
      return new TerminalCapabilities(
          true,
          System.getenv().getOrDefault("NO_COLOR", "").isEmpty(),
          () -> system.systemStreamWidth(stream) > 0 ? system.systemStreamWidth(stream) : 80);
    } catch (IOException | LinkageError e) {
      return PLAIN;
    }
  }

  public String paint(Tone tone, String text) {
    return switch (tone) {
      case PLAIN -> text;
      case TOTAL -> styled("1", text);
      case GOOD -> styled("1;32", text);
      case BAD -> styled("1;31", text);
      case DOUBTFUL -> styled("1;33", text);
    };
  }

  public String faint(String text) {
    return styled("2", text);
  }

  private String styled(String code, String text) {
    return color ? "\033[" + code + "m" + text + "\033[0m" : text;
  }
}
