package dev.proofload.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.spi.Secrets;
import java.net.URLEncoder;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes secrets out of text that is about to be kept or shown. */
public final class Redaction {
  public static final String MASK = "***";

  /** A shorter value would mask ordinary words and numbers. */
  private static final int SHORTEST = 4;

  private static final int SHORTEST_SECRET = 3;
  private static final String WORDS =
      "passw(?:or)?d|passphrase|passcode|pwd|secret|token|credential|authorization|cookie|session"
          + "|signature|csrf|xsrf|jwt|bearer|(?:api|access|private)[-_]?key"
          + "|(?<![a-z])(?:pass|pw|pin|otp|key|auth|sid|sig)(?![a-z])";
  private static final Pattern SECRET_NAME = Pattern.compile("(?i)" + WORDS);
  private static final Pattern CAMEL_HUMP = Pattern.compile("(?<=[a-z])(?=[A-Z])");
  private static final String NAME = "(?:" + WORDS + ")[\\w-]{0,40}";

  /** In each, the first group stays and the rest of the match is masked. */
  private static final List<Pattern> SHAPES =
      Stream.of(
              "(://)[^/\\s@]{1,500}(?=@)",
              "\\b((?:Bearer|Basic) )(?=[a-z]{0,200}(?-i:[^a-z\\s,.;:)\"']))[\\w.~+/=-]{8,}",
              "()\\beyJ[\\w-]{8,2000}\\.[\\w-]{8,}+\\.[\\w-]*",
              "(" + NAME + "\"\\s{0,9}:\\s{0,9}\")(?!\\$\\{)(?:[^\"\\\\]++|\\\\.)++",
              "(\\b(?:password|identified by)\\s{0,9}=?\\s{0,9}')(?!\\$\\{)(?:[^']++|'')++",
              "(<[\\w:-]{0,40}?" + NAME + ">)(?!\\$\\{)[^<]++(?=</)",
              "(" + NAME + "=)(?!\\$\\{)[^&\\s;,\"'<]+")
          .map(shape -> Pattern.compile(shape, Pattern.CASE_INSENSITIVE))
          .toList();

  private Redaction() {}

  /** Whether the name of a setting, column, header or field suggests that it holds a secret. */
  public static boolean isSecret(String name) {
    return SECRET_NAME.matcher(CAMEL_HUMP.matcher(name).replaceAll("_")).find();
  }

  /** Masks every known value, whatever its name, and whatever is shaped like a secret. */
  public static String ofAll(String text, Secrets secrets) {
    return mask(text, secrets, true);
  }

  /** Masks the values whose names suggest a secret, and whatever is shaped like one. */
  public static String ofSecrets(String text, Secrets secrets) {
    return mask(text, secrets, false);
  }

  private static String mask(String text, Secrets secrets, boolean all) {
    // Marked first and replaced afterwards, since values may overlap.
    BitSet hidden = new BitSet();
    secrets.forEach(
        (name, value) -> {
          if (isSecret(name)
              ? value.length() >= SHORTEST_SECRET
              : all && value.length() >= SHORTEST) {
            for (String form : forms(value)) {
              for (int at = text.indexOf(form);
                  at >= 0;
                  at = text.indexOf(form, at + form.length())) {
                hidden.set(at, at + form.length());
              }
            }
          }
        });
    for (Pattern shape : SHAPES) {
      for (Matcher match = shape.matcher(text); match.find(); ) {
        hidden.set(match.end(1), match.end());
      }
    }
    StringBuilder masked = new StringBuilder();
    int shown = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shown)) {
      masked.append(text, shown, at).append(MASK);
      shown = hidden.nextClearBit(at);
    }
    return masked.append(text, shown, text.length()).toString();
  }

  /** A value as it is, and as a URL, JSON or a page would carry it back. */
  private static Set<String> forms(String value) {
    String inQuery = URLEncoder.encode(value, UTF_8);
    return new HashSet<>(
        List.of(
            value,
            inQuery,
            inQuery.replace("+", "%20"),
            value.replace("\\", "\\\\").replace("\"", "\\\""),
            value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")));
  }
}
