package dev.proofload.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the examples in the guides, so that tests can run them. */
public final class Guides {
  private Guides() {}

  /** The code blocks of one language on a page. */
  public static List<String> blocks(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(Path.of("../../docs/guides", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
