package dev.proofload.text;

import dev.proofload.spi.Secrets;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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

  /** An error's address is what its reader needs most, and a bare one holds no secret. */
  private static final Pattern ORIGIN = Pattern.compile("https?://[\\w.:\\[\\]-]+/?");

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

  /** Scenarios and commands read the environment themselves, and may quote it. */
  private static final Map<String, String> ENVIRONMENT =
      System.getenv().entrySet().stream()
          .filter(e -> isSecret(e.getKey()) && !e.getKey().matches("(OLD)?PWD|XDG_.*"))
          .filter(e -> !e.getValue().matches("true|false"))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

  private Redaction() {}

  /** For quoting an argument that was not understood, and may be an address with its login. */
  public static String ofArgument(String word) {
    return ofSecrets(word, none -> {}).replaceFirst("^[^/@]*:[^/@]*@", MASK + "@");
  }

  /** Whether the name of a setting, column, header or field suggests that it holds a secret. */
  public static boolean isSecret(String name) {
    return SECRET_NAME.matcher(CAMEL_HUMP.matcher(name).replaceAll("_")).find();
  }

  /** Masks every known value, whatever its name, the environment's secrets, and their like. */
  public static String ofAll(String text, Secrets secrets) {
    return mask(
        text,
        found -> {
          secrets.forEach(found);
          ENVIRONMENT.forEach(found);
        },
        true);
  }

  /** Masks the values whose names suggest a secret, and whatever is shaped like one. */
  public static String ofSecrets(String text, Secrets secrets) {
    return mask(text, secrets, false);
  }

  private static String mask(String text, Secrets secrets, boolean all) {
    // Marked first and replaced afterwards, since values may overlap.
    BitSet hidden = new BitSet();
    Unescaped plain = new Unescaped(text);
    secrets.forEach(
        (name, value) -> {
          if (isSecret(name)
              ? value.length() >= SHORTEST_SECRET
              : all && value.length() >= SHORTEST && !ORIGIN.matcher(value).matches()) {
            mark(text, value, at -> at, hidden);
            mark(plain.text, value.replace('+', ' '), plain::origin, hidden);
            mark(plain.text, new Unescaped(value).text, plain::origin, hidden);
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

  private static void mark(String text, String value, IntUnaryOperator origin, BitSet hidden) {
    for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length())) {
      hidden.set(origin.applyAsInt(at), origin.applyAsInt(at + value.length()));
    }
  }
}
