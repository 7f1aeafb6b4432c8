package dev.proofload.importers.curl;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Splits text into commands and words; each subclass has one shell's rules. Words hold one char for
 * each byte, since {@code $'\xff'} can produce bytes that are not text.
 */
abstract class ShellTokenizer {
  record Word(String bytes, int line) {}

  private static final int MAX_WORDS = 100_000;

  final StringBuilder word = new StringBuilder();
  private final String file;
  private final String text;
  private Consumer<List<Word>> commands = words -> {};
  private List<Word> command = new ArrayList<>();
  private boolean ignoring;
  private int wordLine;
  private int line = 1;
  private int at;

  ShellTokenizer(String file, String text) {
    this.file = file;
    this.text = text;
  }

  /** Consumes the token that begins with this character, outside any quotes. */
  abstract void scan(char c);

  final void forEachCommand(Consumer<List<Word>> reader) {
    commands = reader;
    while (hasMore()) {
      scan(next());
    }
    endCommand();
  }

  final boolean hasMore() {
    return at < text.length();
  }

  /** The next character, or NUL at the end. */
  final char peek() {
    return hasMore() ? text.charAt(at) : 0;
  }

  final char next() {
    char c = text.charAt(at++);
    line += c == '\n' ? 1 : 0;
    return c;
  }

  final boolean take(char c) {
    return hasMore() && peek() == c && next() == c;
  }

  /** The next character of a quoted string that was opened on line {@code opened}. */
  final char nextInQuotes(int opened) {
    if (!hasMore()) {
      throw FileErrors.at(
          file, opened, "A quote is never closed, so the command is cut short. Copy it again.");
    }
    return next();
  }

  /**
   * Skips the line break after a continuation mark, and any trailing blanks that an editor left.
   */
  final boolean skipLineContinuation() {
    int end = at;
    while (end < text.length() && (text.charAt(end) == ' ' || text.charAt(end) == '\t')) {
      end++;
    }
    if (end < text.length() && text.charAt(end) != '\n') {
      return false;
    }
    at = end;
    if (!take('\n') || !hasMore()) {
      throw error("The command is cut short after a line that continues. Copy it again.");
    }
    return true;
  }

  final int line() {
    return line;
  }

  final boolean inWord() {
    return wordLine > 0;
  }

  /** Starts a word, if none is open. It counts even if it stays empty. */
  final StringBuilder openWord() {
    wordLine = inWord() ? wordLine : line;
    return word;
  }

  final void endWord() {
    if (inWord() && !ignoring) {
      command.add(new Word(word.toString(), wordLine));
    }
    if (command.size() > MAX_WORDS) {
      throw error("The command has over 100,000 words. Put its data in quotes.");
    }
    word.setLength(0);
    wordLine = 0;
  }

  /** Leaves out the rest of the command, which only handles curl's output. */
  final void ignoreRest() {
    if (word.toString().matches("[12]")) {
      wordLine = 0;
    }
    endWord();
    ignoring = true;
  }

  final void endCommand() {
    endWord();
    ignoring = false;
    if (!command.isEmpty()) {
      commands.accept(command);
      command = new ArrayList<>();
    }
  }

  final BadInput error(String cause) {
    return FileErrors.at(file, line, cause);
  }
}
