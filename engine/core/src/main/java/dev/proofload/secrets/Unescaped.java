package dev.proofload.secrets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A text with some layers of escapes undone, which knows where each character was written. */
final class Unescaped {
  private static final int MAX_LAYERS = 3;

  /** HTML's names for the characters from U+00A0 to U+00FF. */
  private static final List<String> LATIN_1 =
      List.of(
          ("nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg"
                  + " plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12"
                  + " frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute"
                  + " Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml"
                  + " times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc"
                  + " atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml"
                  + " eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml"
                  + " yacute thorn yuml")
              .split(" "));

  private static final String PUNCTUATION = "&<>\"'\\/!#$%()*+,.:;=?@[]^_`{|}€";
  private static final List<String> PUNCTUATION_NAMES =
      List.of(
          ("amp lt gt quot apos bsol sol excl num dollar percnt lpar rpar ast plus comma period colon"
                  + " semi equals quest commat lbrack rbrack Hat lowbar grave lbrace vert rbrace euro")
              .split(" "));

  private record Scheme(Pattern escape, UnaryOperator<String> meaning) {}

  private static final List<Scheme> SCHEMES =
      List.of(
          new Scheme(
              Pattern.compile("%[c-fC-F]\\p{XDigit}(?:%[89abAB]\\p{XDigit}){1,3}|%\\p{XDigit}{2}"),
              escape -> URLDecoder.decode(escape, escape.length() > 3 ? UTF_8 : ISO_8859_1)),
          new Scheme(
              Pattern.compile("\\\\(?:u\\p{XDigit}{4}|x\\p{XDigit}{2}|[\"'/\\\\bfnrt])"),
              Unescaped::ofBackslash),
          new Scheme(
              Pattern.compile("&(?:\\w{2,6}|#\\d{1,6}|#[xX]\\p{XDigit}{1,5});"),
              Unescaped::ofEntity));

  final String text;
  private final IntUnaryOperator origin;

  private Unescaped(String text, IntUnaryOperator origin) {
    this.text = text;
    this.origin = origin;
  }

  /**
   * Visits the text as written, and then with the escapes of URLs, JSON and markup undone in every
   * order. One kind is undone at a time, since a secret may itself hold what looks like another.
   */
  static void forEachDecoding(String written, Consumer<Unescaped> visitor) {
    new Unescaped(written, at -> at).visit(MAX_LAYERS, visitor);
  }

  /** Maps an index in {@link #text} to the index in the original text. */
  int origin(int index) {
    return origin.applyAsInt(index);
  }

  private void visit(int layers, Consumer<Unescaped> visitor) {
    visitor.accept(this);
    for (Scheme scheme : SCHEMES) {
      if (layers > 0 && scheme.escape().matcher(text).find()) {
        Unescaped inner = without(scheme);
        if (inner.text.length() < text.length()) {
          inner.visit(layers - 1, visitor);
        }
      }
    }
  }

  private Unescaped without(Scheme scheme) {
    StringBuilder plain = new StringBuilder(text.length());
    int[] origins = new int[text.length() + 1];
    Matcher escape = scheme.escape().matcher(text);
    int next = escape.find() ? escape.start() : -1;
    for (int at = 0; at < text.length(); ) {
      int before = plain.length();
      int from = origin(at);
      if (at == next) {
        plain.append(scheme.meaning().apply(escape.group()));
        at = escape.end();
        next = escape.find() ? escape.start() : -1;
      } else {
        plain.append(text.charAt(at++));
      }
      Arrays.fill(origins, before, plain.length(), from);
    }
    origins[plain.length()] = origin(text.length());
    return new Unescaped(plain.toString(), at -> origins[at]);
  }

  private static String ofBackslash(String escape) {
    if (escape.length() > 2) {
      return Character.toString(Integer.parseInt(escape.substring(2), 16));
    }
    return escape.equals("\\/") ? "/" : escape.translateEscapes();
  }

  private static String ofEntity(String escape) {
    String name = escape.substring(1, escape.length() - 1);
    if (name.startsWith("#")) {
      boolean hex = Character.isLetter(name.charAt(1));
      return Character.toString(Integer.parseInt(name.substring(hex ? 2 : 1), hex ? 16 : 10));
    } else if (PUNCTUATION_NAMES.contains(name)) {
      return String.valueOf(PUNCTUATION.charAt(PUNCTUATION_NAMES.indexOf(name)));
    }
    return LATIN_1.contains(name) ? Character.toString(0xA0 + LATIN_1.indexOf(name)) : escape;
  }
}
