package dev.proofload.http.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.Failure;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The value of a Content-Type header, which is empty if there is none. */
public record MediaType(String text) {
  private static final Pattern PARAMETER =
      Pattern.compile(";\\s*+([^;=\\s]++)\\s*+=\\s*+(?:\"([^\"]*+)\"|([^;\\s]*+))");

  public static MediaType of(HeaderFields fields) {
    return new MediaType(Objects.requireNonNullElse(fields.first("Content-Type"), ""));
  }

  /** The type and subtype in lower case, such as {@code text/html}. */
  public String essence() {
    int end = text.indexOf(';');
    return (end < 0 ? text : text.substring(0, end)).strip().toLowerCase(Locale.ROOT);
  }

  public @Nullable String parameter(String name) {
    if (text.indexOf(';') < 0) {
      return null;
    }
    for (Matcher found = PARAMETER.matcher(text); found.find(); ) {
      if (found.group(1).equalsIgnoreCase(name)) {
        return Objects.requireNonNullElse(found.group(2), found.group(3));
      }
    }
    return null;
  }

  /** The charset that it names, if Java knows it. */
  public @Nullable Charset charset() {
    String name = parameter("charset");
    return name == null ? null : Charset.forName(name, null);
  }

  /** Whether text of this type is written in UTF-8, as it is when no charset is named. */
  public boolean isUtf8() {
    return parameter("charset") == null || UTF_8.equals(charset());
  }

  /**
   * Text in the charset that this type names.
   *
   * @throws Failure if it cannot be written so, where Java would put question marks
   */
  public byte[] encode(String content) {
    if (isUtf8()) {
      return content.getBytes(UTF_8);
    }
    Charset charset = charset();
    if (charset == null || !charset.canEncode()) {
      throw new Failure(
          "bad header", "Text cannot be written in the charset '" + parameter("charset") + "'");
    }
    try {
      ByteBuffer bytes = charset.newEncoder().encode(CharBuffer.wrap(content));
      byte[] encoded = new byte[bytes.remaining()];
      bytes.get(encoded);
      return encoded;
    } catch (CharacterCodingException e) {
      throw new Failure("bad value", "The body holds a character that is not in " + charset);
    }
  }
}
