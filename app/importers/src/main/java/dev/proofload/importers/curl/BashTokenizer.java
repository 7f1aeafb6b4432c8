package dev.proofload.importers.curl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.importers.traffic.ShellVariables;

/** Tokenizes with the quoting rules of bash and zsh. Nothing is expanded or run. */
final class BashTokenizer extends ShellTokenizer {
  private static final String ESCAPES = "abeEfnrtv\\'\"?";
  private static final String ESCAPED = "\007\b\033\033\f\n\r\t\013\\'\"?";

  BashTokenizer(String file, String text) {
    super(file, text);
  }

  @Override
  void scan(char c) {
    switch (c) {
      case ' ', '\t' -> endWord();
      case '\n', ';' -> endCommand();
      case '&' -> ampersand();
      case '|' -> ignoreRest();
      case '>' -> {
        ignoreRest();
        take('&');
      }
      case '<' ->
          throw error(
              "The command reads its input from elsewhere. Put the data in it, with --data-raw.");
      case '\\' -> {
        if (!skipLineContinuation()) {
          openWord().append(next());
        }
      }
      case '\'' -> singleQuoted();
      case '"' -> doubleQuoted();
      case '`' -> throw substitutionError();
      case '$' -> {
        if (take('\'')) {
          ansiQuoted();
        } else if (take('"')) {
          doubleQuoted();
        } else {
          dollar();
        }
      }
      default -> {
        if (c == '#' && !inWord()) {
          while (hasMore() && peek() != '\n') {
            next();
          }
        } else {
          openWord().append(c);
        }
      }
    }
  }

  private void ampersand() {
    if (inWord() && Character.isLetterOrDigit(peek())) {
      throw error("An & outside quotes ends the command. Put the URL or the data in quotes.");
    }
    endCommand();
  }

  private void singleQuoted() {
    int opened = line();
    openWord();
    for (char c = nextInQuotes(opened); c != '\''; c = nextInQuotes(opened)) {
      word.append(c);
    }
  }

  private void doubleQuoted() {
    int opened = line();
    openWord();
    for (char c = nextInQuotes(opened); c != '"'; c = nextInQuotes(opened)) {
      if (c == '$') {
        dollar();
      } else if (c == '`') {
        throw substitutionError();
      } else if (c != '\\') {
        word.append(c);
      } else if (!take('\n')) {
        word.append("$`\"\\".indexOf(peek()) >= 0 ? next() : c);
      }
    }
  }

  private void ansiQuoted() {
    int opened = line();
    openWord();
    for (char c = nextInQuotes(opened); c != '\''; c = nextInQuotes(opened)) {
      if (c != '\\') {
        word.append(c);
      } else if (ESCAPES.indexOf(peek()) >= 0) {
        word.append(ESCAPED.charAt(ESCAPES.indexOf(next())));
      } else if (Character.digit(peek(), 8) >= 0) {
        word.append((char) (number(8, 3) & 0xff));
      } else if (take('x')) {
        word.append((char) number(16, 2));
      } else if (take('c')) {
        word.append((char) (nextInQuotes(opened) & 0x1f));
      } else if (peek() == 'u' || peek() == 'U') {
        word.append(new String(unicode().getBytes(UTF_8), ISO_8859_1));
      } else {
        word.append(c);
      }
    }
  }

  /** Browsers write a character above U+FFFF as a surrogate pair of two escapes. */
  private String unicode() {
    int code = number(16, next() == 'u' ? 4 : 8);
    if (code >> 10 == 0xd800 >> 10 && take('\\') && take('u')) {
      code = Character.toCodePoint((char) code, (char) number(16, 4));
    }
    if (!Character.isValidCodePoint(code)) {
      throw error("A \\u escape names no character.");
    }
    return Character.toString(code);
  }

  private int number(int radix, int mostDigits) {
    if (Character.digit(peek(), radix) < 0) {
      throw error("An escape in $'…' has no digits.");
    }
    int number = 0;
    for (int i = 0; i < mostDigits && Character.digit(peek(), radix) >= 0; i++) {
      number = number * radix + Character.digit(next(), radix);
    }
    return number;
  }

  private void dollar() {
    if (peek() == '(') {
      throw substitutionError();
    }
    // OData's ?$filter= is not a variable, although old browsers on Windows put it in double
    // quotes.
    boolean odata =
        Character.isLowerCase(peek())
            && !word.isEmpty()
            && "?&".indexOf(word.charAt(word.length() - 1)) >= 0;
    boolean braced = take('{');
    StringBuilder name = new StringBuilder();
    while (!odata && isNamePart(peek(), name.isEmpty())) {
      name.append(next());
    }
    if (braced && (name.isEmpty() || !take('}'))) {
      throw error("Only a plain ${NAME} can be imported. Put in the value, or a plain variable.");
    }
    openWord().append(name.isEmpty() ? "$" : ShellVariables.mark(name.toString()));
  }

  private static boolean isNamePart(char c, boolean first) {
    return c == '_' || (c < 128 && (first ? Character.isLetter(c) : Character.isLetterOrDigit(c)));
  }

  private BadInput substitutionError() {
    return error(
        "This needs another command's output, and an import runs nothing. Put in the value, or a variable such as $TOKEN. From a browser, copy as cURL for bash or cmd, not PowerShell.");
  }
}
