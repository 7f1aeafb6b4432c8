package dev.proofload.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import tools.jackson.core.exc.JacksonIOException;

/** Error messages and clean-up for files that cannot be read or written. */
public final class FileErrors {
  private FileErrors() {}

  /** A mistake on one line of a file. */
  public static BadInput at(Object file, long line, String causeAndFix) {
    return new BadInput(Text.plain("%s:%s: %s".formatted(file, line, causeAndFix)));
  }

  /** The exception has no cause, since a parser's message may quote a secret. */
  public static BadInput unreadable(Object file, IOException error) {
    return new BadInput(Text.plain("Cannot read %s: %s.".formatted(file, of(error))));
  }

  public static BadInput unreadable(Object file, JacksonIOException error) {
    return unreadable(file, Objects.requireNonNull(error.getCause()));
  }

  /**
   * Runs a reader. A file within the limits can still be too much for a small heap, which is free
   * again once the reader has given up.
   */
  public static <T> T withinHeap(Object file, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (OutOfMemoryError e) {
      throw new BadInput(
          Text.plain(
              "%s needs more memory than the heap's %s MB. Make it smaller, or give Java more, as with PROOFLOAD_JAVA_OPTS=-Xmx4g."
                  .formatted(file, Numbers.count(Runtime.getRuntime().maxMemory() >> 20))),
          e);
    }
  }

  /** The cause in words, since the JDK's message is often only the path. */
  public static String of(IOException error) {
    return switch (error) {
      case NoSuchFileException e -> "there is no such file";
      case AccessDeniedException e -> "permission denied";
      case FileAlreadyExistsException e -> e.getFile() + " is in the way";
      case CharacterCodingException e -> "it is not UTF-8 text";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      default -> String.valueOf(error.getMessage());
    };
  }

  /** Deletes what a failed write left, since a partial file would block the next attempt. */
  public static void remove(Path file, Exception cause) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      cause.addSuppressed(e);
    }
  }

  /** Writes a file that must not exist yet, whole or not at all. */
  public static Path writeNew(Path file, String text) throws IOException {
    Files.createFile(file);
    try {
      return Files.write(file, text.getBytes(UTF_8));
    } catch (IOException e) {
      remove(file, e);
      throw e;
    }
  }
}
