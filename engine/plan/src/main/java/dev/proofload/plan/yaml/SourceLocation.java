package dev.proofload.plan.yaml;

import dev.proofload.BadInput;
import dev.proofload.secrets.Redaction;
import dev.proofload.text.Text;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A range of characters in a file.
 *
 * @param text the whole file
 * @param start an index into {@code text}, as is {@code end}
 */
public record SourceLocation(String file, String text, int start, int end) {
  private static final int MAX_SHOWN_CHARS = 70;
  private static final Pattern PAIR =
      Pattern.compile("(?<![\\w-])([\\w-]{1,80}): ++([^,{}\\[\\]]{1,500})");

  /** Far beyond what is shown, so that no secret is halved before it is masked. */
  private static final int MAX_MASKED_CHARS = 4000;

  /** Marks a {@link BadInput} that already says where it is. */
  private static final class Located extends Exception {
    private static final long serialVersionUID = 1;

    Located(@Nullable Throwable cause) {
      super(null, cause, false, false);
    }
  }

  /** A message with the file, line and column, the line itself, and a caret. */
  public BadInput error(String message) {
    return error(message, null);
  }

  /** Runs code whose {@link BadInput} is about this place, unless it names a closer one. */
  public <T> T locateErrors(Supplier<T> code) {
    try {
      return code.get();
    } catch (BadInput e) {
      throw e.getCause() instanceof Located ? e : error(String.valueOf(e.getMessage()), e);
    }
  }

  /** Where a piece of text is within this place; the whole place if it is spelt otherwise there. */
  public SourceLocation find(String piece) {
    int at = text.indexOf(piece, start, end);
    return at < 0 ? this : new SourceLocation(file, text, at, at + piece.length());
  }

  /** The whole line on which this place starts. */
  String line() {
    int from = lineStart();
    int to = from;
    while (to < text.length() && text.charAt(to) != '\n' && text.charAt(to) != '\r') {
      to++;
    }
    return text.substring(from, to);
  }

  private int lineStart() {
    return Math.max(text.lastIndexOf('\n', start - 1), text.lastIndexOf('\r', start - 1)) + 1;
  }

  private BadInput error(String message, @Nullable Throwable cause) {
    // A plan may be one line of megabytes, so only the part around the place is masked.
    String whole = line();
    int at = Math.min(start - lineStart(), whole.length());
    int column = Math.min(at, MAX_MASKED_CHARS);
    String near = whole.substring(at - column, Math.min(whole.length(), at + MAX_MASKED_CHARS));
    String line = withoutSecretValues(near.replace('\t', ' '));
    long number = (text.substring(0, lineStart()) + ".").lines().count();
    int from = Math.max(0, column - MAX_SHOWN_CHARS);
    String before = (from > 0 ? "…" : "") + shown(line.substring(from, column));
    return new BadInput(
        "%s:%s:%s: %s\n  %s\n  %s^"
            .formatted(
                Text.plain(file),
                number,
                at + 1,
                message,
                before + Text.shorten(shown(line.substring(column)), MAX_SHOWN_CHARS),
                " ".repeat(before.codePointCount(0, before.length()))),
        new Located(cause));
  }

  /** Keeps the line's length, so that the caret stays in its place. */
  private static String withoutSecretValues(String line) {
    char[] masked = line.toCharArray();
    Matcher pair = PAIR.matcher(line);
    for (int from = 0; pair.find(from); from = pair.end(1)) {
      if (Redaction.isSecret(pair.group(1)) && !pair.group(2).contains("$")) {
        Arrays.fill(masked, pair.start(2), pair.end(2), '*');
      }
    }
    return new String(masked);
  }

  private static String shown(String text) {
    return Text.plain(Redaction.ofSecrets(text, none -> {}));
  }

  @Override
  public String toString() {
    return file + "@" + start;
  }
}
