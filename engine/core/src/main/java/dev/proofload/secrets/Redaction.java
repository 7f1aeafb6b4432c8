package dev.proofload.secrets;

import dev.proofload.Secrets;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Masks secrets in text that is about to be stored or shown. */
public final class Redaction {
  public static final String MASK = "***";

  /** A shorter value would mask ordinary words and numbers. */
  private static final int MIN_VALUE_LENGTH = 4;

  private static final int MIN_SECRET_LENGTH = 3;
  private static final String WORDS =
      "passw(?:or)?d|passphrase|passcode|pwd|secret|token|credential|authorization|cookie|session"
          + "|signature|csrf|xsrf|jwt|bearer|(?:api|access|private)[-_]?key"
          + "|(?<![a-z])(?:pass|pw|pin|otp|key|auth|sid|sig)(?![a-z])";
  private static final Pattern SECRET_NAME = Pattern.compile("(?i)" + WORDS);

  private static final Pattern ADDRESS =
      Pattern.compile("(?:https?://[\\w.:\\[\\]-]++|(?=/))(/[^?#;\\s]*)?");
  private static final Pattern PATH_OF_WORDS = Pattern.compile("(?:/[A-Z]?[a-z._-]{0,16}){1,8}");

  private static final Pattern CAMEL_HUMP = Pattern.compile("(?<=[a-z])(?=[A-Z])");
  private static final String NAME = "(?:" + WORDS + ")[\\w-]{0,40}";

  /** In each, the first group stays and the rest of the match is masked. */
  private static final List<Pattern> SECRET_PATTERNS =
      Stream.of(
              "(://)[^/\\s@]{1,500}(?=@)",
              "(jdbc:[\\w:-]{1,40}:[\\w$#.\\[\\]\"-]{1,130}/)(?!\\$\\{)(?:\"[^\"]{1,200}\"|\\S{1,200})(?=@)",
              "(jdbc:[\\w:-]{1,40}://[\\w$#.-]{1,130}/)(?!\\$\\{)[^\\s?;]{1,200}(?=@)",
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

  /**
   * Masks every known value whatever its name, the environment's secrets, and text that looks like
   * a secret.
   */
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

  /** A text as written, and with up to three layers of URL, JSON, HTML or XML escapes undone. */
  public static Set<String> decodings(String text) {
    Set<String> decodings = new HashSet<>();
    Unescaped.forEachDecoding(text, decoded -> decodings.add(decoded.text));
    return decodings;
  }

  private static String mask(String text, Secrets secrets, boolean all) {
    Set<String> values = new HashSet<>();
    secrets.forEach(
        (name, value) -> {
          if (isSecret(name)
              ? value.length() >= MIN_SECRET_LENGTH
              : all && value.length() >= MIN_VALUE_LENGTH && !isPlainAddress(name, value)) {
            decodings(value).forEach(decoded -> values.add(decoded.replace('+', ' ')));
          }
        });
    values.removeIf(value -> value.length() < MIN_SECRET_LENGTH);
    // Marked first and replaced afterwards, since values may overlap.
    BitSet hidden = new BitSet();
    Unescaped.forEachDecoding(text, decoded -> mark(decoded, values, hidden));
    StringBuilder masked = new StringBuilder();
    int shown = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shown)) {
      masked.append(text, shown, at).append(MASK);
      shown = hidden.nextClearBit(at);
    }
    return masked.append(text, shown, text.length()).toString();
  }

  /**
   * Whether a value is an address that can be shown, which helps most in reading an error. A path
   * may hold a key, as a webhook's does, so it must consist of short words, or be a Referer's,
   * whose variable parts are masked separately.
   */
  private static boolean isPlainAddress(String name, String value) {
    Matcher address = ADDRESS.matcher(value);
    return address.matches()
        && (address.group(1) == null
            || name.equalsIgnoreCase("Referer")
            || PATH_OF_WORDS.matcher(address.group(1)).matches());
  }

  private static void mark(Unescaped decoded, Set<String> values, BitSet hidden) {
    String text = decoded.text.replace('+', ' '); // A plus may stand for a space.
    for (String value : values) {
      for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length())) {
        hidden.set(decoded.origin(at), decoded.origin(at + value.length()));
      }
    }
    for (Pattern shape : SECRET_PATTERNS) {
      for (Matcher match = shape.matcher(decoded.text); match.find(); ) {
        hidden.set(decoded.origin(match.end(1)), decoded.origin(match.end()));
      }
    }
  }
}
