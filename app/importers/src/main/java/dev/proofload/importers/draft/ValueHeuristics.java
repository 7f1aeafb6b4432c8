package dev.proofload.importers.draft;

import dev.proofload.secrets.Redaction;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** Guesses what a field is from its name or its value. */
final class ValueHeuristics {
  private static final Pattern CAMEL_CASE_BOUNDARY = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])");
  private static final Pattern ID =
      Pattern.compile("(?:^|_)(?:ids?|uuid|guid|uid|pk|number|no|ref|reference|slug|key|token)$");
  private static final Pattern COUNTER =
      Pattern.compile("(?:^|_)(?:version|revision|rev|etag|execution|nonce|cursor)$");
  private static final Pattern ABOUT_A_SECRET =
      Pattern.compile(
          "(?:_(?:type|name|count|length|ttl|timeout|expiry|expires|in|at|url|uri|method|mode|policy|consent|enabled|param|header|tokens)|^(?:sort|partition|group|order|cache|primary|row)_key)$");
  private static final Pattern ALSO_SECRET =
      Pattern.compile(
          "(?:^|_)(?:card_?n(?:umber|o)|cc_?num(?:ber)?|cv[cv]2?|ssn|[tm]?otp|2fa|appid|assertion|saml_?response|(?:code|oauth)_verifier|(?:o?auth|authorization|device|verification|security|recovery|mfa)_code)(?:_|$)|sess(?:id)?$"
              + "|(?:^|_)(?:(?:user|new|old|my|login)pass|psw|pswd|pword|mdp|mot_de_passe|senha|clave|parola?|haslo|heslo)\\d?$|passwort|kennwort|contrase|wachtwoord");
  private static final Pattern CREDENTIAL =
      Pattern.compile(
          "eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.[\\w-]*|(?:[sr]k[_-]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|AKIA)[\\w-]{16,}"
              + "|(?s)\\s*-----BEGIN [A-Z ]*PRIVATE KEY.*");
  private static final Pattern TOKEN =
      Pattern.compile("(?!\\p{XDigit}{24}$)[\\w+/=.~:-]{20,512}"); // 24 digits are MongoDB's ids.
  private static final Pattern ALPHANUMERIC_RUN = Pattern.compile("[A-Za-z\\d]{13,}");
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern EXTENSION = Pattern.compile("[.;].*");
  private static final Pattern PLURAL = Pattern.compile("(?<=ss|x|ch|sh)es$|(?<![su])s$");
  private static final Pattern COMMON =
      Pattern.compile(
          "(?s).*\\s.*|\\d{4}-\\d\\d-\\d\\d.*|v?\\d+[.,]\\d.*|-?\\d*000|(19|20)\\d\\d([01]\\d[0-3]\\d)?|[^@]+@[^@]+\\.[a-z]+|(https?:|/).*|(text|application|image)/.*");
  private static final Pattern LETTER_DIGIT_BOUNDARY =
      Pattern.compile("(?=[a-zA-Z]\\d|\\d[a-zA-Z])");
  private static final Pattern DIGITS = Pattern.compile("\\d{6}");
  private static final Pattern VERB =
      Pattern.compile(
          "|new|create|add|edit|update|delete|view|show|get|list|search|current|me|index|api|.*\\d.*");

  private ValueHeuristics() {}

  /** As in {@code cart_id}, for {@code cartId}, {@code X-Cart-Id} and {@code cart[id]}. */
  static String snakeCase(String name) {
    StringBuilder words = new StringBuilder();
    char last = 0;
    for (int i = Math.max(0, name.length() - 100); i < name.length(); last = name.charAt(i++)) {
      char c = name.charAt(i);
      if (isLetterOrDigit(c)) {
        boolean hump = Character.isUpperCase(c) && !Character.isUpperCase(last);
        words
            .append(!words.isEmpty() && (hump || !isLetterOrDigit(last)) ? "_" : "")
            .append(Character.toLowerCase(c));
      }
    }
    String joined = words.toString();
    return joined.startsWith("x_") ? joined.substring(2) : joined;
  }

  private static boolean isLetterOrDigit(char c) {
    return c < 128 && Character.isLetterOrDigit(c);
  }

  static boolean isId(String name) {
    return ID.matcher(snakeCase(name)).find();
  }

  /** Whether it names a small value that a server expects to get back, such as a version. */
  static boolean isCounter(String name) {
    return COUNTER.matcher(snakeCase(name)).find();
  }

  static boolean isSecret(String name) {
    String words = snakeCase(name);
    return (Redaction.isSecret(words) || ALSO_SECRET.matcher(words).find())
        && !ABOUT_A_SECRET.matcher(words).find();
  }

  /**
   * The kind of thing that an id identifies: {@code cart}, for {@code cartId}, or for {@code id} in
   * carts.
   */
  static String subject(String name, String owner) {
    String subject = ID.matcher(snakeCase(name)).replaceFirst("");
    return singular(subject.isEmpty() ? snakeCase(owner) : subject);
  }

  /** What a path is about: {@code carts}, for {@code /api/carts/17/edit}. */
  static String resourceName(String path) {
    return List.of(path.split("/", -1)).reversed().stream()
        .map(segment -> EXTENSION.matcher(segment).replaceFirst(""))
        .filter(segment -> !VERB.matcher(segment).matches())
        .findFirst()
        .orElse("");
  }

  /** Whether a value has the shape of a well-known kind of key. */
  static boolean isCredential(String value) {
    return CREDENTIAL.matcher(value).matches();
  }

  /** Whether it is long and random enough to be a key of any kind. */
  static boolean isToken(String value) {
    return TOKEN.matcher(value).matches()
        && !isCommon(value)
        && ALPHANUMERIC_RUN
            .matcher(value)
            .results()
            .anyMatch(
                run -> isRandom(run.group()) && run.group().chars().anyMatch(Character::isLetter));
  }

  static boolean isUuid(String value) {
    return UUID.matcher(value).matches();
  }

  static boolean hasBothCases(String value) {
    return value.chars().anyMatch(Character::isUpperCase)
        && value.chars().anyMatch(Character::isLowerCase);
  }

  /** Whether it is prose, a date, a version, an address, a link or a round number. */
  static boolean isCommon(String value) {
    return !(value.length() > 24
            && value.endsWith("=")
            && !value.contains(" ")
            && !value.contains("?"))
        && COMMON.matcher(value).matches();
  }

  /** Whether it is too unlikely to turn up twice by chance. */
  static boolean isRandom(String written) {
    String value = written.indexOf('%') < 0 ? written : SlotParser.decode(written);
    return value.length() >= 8
        && (LETTER_DIGIT_BOUNDARY.matcher(value).results().limit(3).count() == 3
            || DIGITS.matcher(value).find()
            || (value.length() >= 16
                && CAMEL_CASE_BOUNDARY.matcher(value).results().limit(5).count() == 5))
        && !isCommon(value);
  }

  private static String singular(String word) {
    if (word.endsWith("ies")) {
      return word.substring(0, word.length() - 3) + "y";
    }
    return word.endsWith("s") ? PLURAL.matcher(word).replaceFirst("") : word;
  }
}
