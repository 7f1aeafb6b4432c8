package dev.proofload.importers.curl;

import java.util.regex.Pattern;

/**
 * Tokenizes with the quoting rules of Windows: cmd removes carets, and then the C runtime splits at
 * quotes.
 */
final class CmdTokenizer extends ShellTokenizer {
  private static final Pattern CARETS = Pattern.compile("\\^[\"\\\\{%]|%\\^| \\^ *\n|curl\\.exe ");
  private static final Pattern BASH = Pattern.compile("\\A[^\"']*+'| \\\\\n| -[\\w-]++ \\$?'");

  CmdTokenizer(String file, String text) {
    super(file, text);
  }

  static boolean isCmdSyntax(String text) {
    return CARETS.matcher(text).find() && !BASH.matcher(text).find();
  }

  @Override
  void scan(char c) {
    switch (c) {
      case ' ', '\t' -> endWord();
      case '\n', '&' -> endCommand();
      case '|', '>' -> ignoreRest();
      case '^' -> {
        if (!skipLineContinuation()) {
          argument(next(), true);
        }
      }
      default -> argument(c, false);
    }
  }

  private void argument(char c, boolean afterCaret) {
    openWord();
    if (c == '"') {
      quotation(afterCaret);
    } else {
      word.append(c == '\\' && take('"') ? '"' : c);
    }
  }

  private void quotation(boolean careted) {
    int opened = line();
    int slashes = 0;
    while (true) {
      char c = nextInQuotes(opened);
      // In plain quotes, browsers put a caret only before punctuation or after a percent sign.
      if (c == '^'
          && (careted || !Character.isLetterOrDigit(peek()) || peek() > 127 || endsWithPercent())) {
        take('\n');
        c = nextInQuotes(opened);
      }
      if (c != '"') {
        slashes = c == '\\' ? slashes + 1 : 0;
        word.append(c);
        continue;
      }
      word.setLength(word.length() - (slashes + 1) / 2);
      if (slashes % 2 == 0 && !take('"')) {
        return;
      }
      word.append('"');
      slashes = 0;
    }
  }

  private boolean endsWithPercent() {
    return !word.isEmpty() && word.charAt(word.length() - 1) == '%';
  }
}
