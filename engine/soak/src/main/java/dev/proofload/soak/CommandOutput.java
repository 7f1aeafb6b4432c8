package dev.proofload.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The last lines that a command printed. Any thread may read it. */
final class CommandOutput {
  private static final int MAX_LINES = 40;
  private static final int MAX_SHOWN_LENGTH = 400;

  /** More of a line is read than shown, so that no secret is cut in half before it is masked. */
  private static final int MAX_READ_LENGTH = 8192;

  private final UnaryOperator<String> mask;
  private final Deque<String> lines = new ArrayDeque<>();
  private final StringBuilder line = new StringBuilder();
  private long warnings;

  CommandOutput(UnaryOperator<String> mask) {
    this.mask = mask;
  }

  /** Reads a stream to its end, on the thread that it returns. */
  Thread drain(InputStream stream) {
    return Thread.ofPlatform()
        .daemon()
        .name("proofload-output")
        .start(
            () -> {
              try (Reader text = new InputStreamReader(stream, UTF_8)) {
                char[] chunk = new char[8192];
                for (int count = text.read(chunk); count >= 0; count = text.read(chunk)) {
                  add(chunk, count);
                }
                add(new char[] {'\n'}, 1);
              } catch (IOException expected) {
                // The process was killed.
              }
            });
  }

  private synchronized void add(char[] chunk, int count) {
    for (int i = 0; i < count; i++) {
      if (chunk[i] != '\n' && chunk[i] != '\r') {
        if (line.length() < MAX_READ_LENGTH) {
          line.append(chunk[i]);
        }
      } else if (!line.isEmpty()) {
        String whole = line.toString();
        line.setLength(0);
        warnings += whole.regionMatches(true, 0, "warning", 0, "warning".length()) ? 1 : 0;
        lines.add(whole);
        if (lines.size() > MAX_LINES) {
          lines.remove();
        }
      }
    }
  }

  synchronized long warnings() {
    return warnings;
  }

  synchronized String lastLine() {
    return lines.isEmpty() ? "it printed nothing" : shown(mask.apply(lines.getLast()));
  }

  /** Masked as a whole, since a secret may have several lines. */
  synchronized String text() {
    return mask.apply(String.join("\n", lines))
        .lines()
        .map(CommandOutput::shown)
        .collect(Collectors.joining("\n"));
  }

  private static String shown(String line) {
    return Text.shorten(Text.plain(line.replaceAll("\\e\\[[\\d;]*m", "")), MAX_SHOWN_LENGTH);
  }
}
