package dev.proofload.store;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Says in words why a file could not be used, since the JDK's message is often only its path. */
public final class FileTrouble {
  private FileTrouble() {}

  public static String of(IOException trouble) {
    return switch (trouble) {
      case NoSuchFileException e -> "there is no such file";
      case AccessDeniedException e -> "permission denied";
      case FileAlreadyExistsException e -> e.getFile() + " is in the way";
      case CharacterCodingException e -> "it is not UTF-8 text";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      default -> String.valueOf(trouble.getMessage());
    };
  }
}
