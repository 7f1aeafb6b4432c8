package dev.proofload.feed;

import dev.proofload.BadInput;
import dev.proofload.store.FileTrouble;
import dev.proofload.text.Text;
import java.io.IOException;
import java.nio.file.Path;

/** Messages about a data file. None quotes a row or keeps a parser's exception, which would. */
final class Mistakes {
  private Mistakes() {}

  static String where(Path file, long line) {
    return Text.plain(file.toString()) + ":" + line + ": ";
  }

  static BadInput at(Path file, long line, String causeAndFix) {
    return new BadInput(where(file, line) + causeAndFix);
  }

  static BadInput unreadable(Path file, IOException trouble) {
    return new BadInput(Text.plain("Cannot read %s: %s.".formatted(file, FileTrouble.of(trouble))));
  }
}
