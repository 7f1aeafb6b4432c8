package dev.proofload.importers.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.proofload.BadInput;
import dev.proofload.store.FileTrouble;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Supplier;

/** Texts in a temporary file. It is its owner's alone and, on Unix, has no name once it is open. */
final class Spool implements AutoCloseable {
  private final FileChannel file;

  Spool() {
    try {
      file = FileChannel.open(Files.createTempFile("proofload", ""), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw trouble(e);
    }
  }

  synchronized Supplier<String> keep(String text) {
    try {
      byte[] bytes = text.getBytes(UTF_8);
      long start = file.size();
      int length = bytes.length;
      Channels.newOutputStream(file.position(start)).write(bytes);
      return () -> read(start, length);
    } catch (IOException e) {
      throw trouble(e);
    }
  }

  private synchronized String read(long start, int length) {
    try {
      byte[] bytes = new byte[length];
      Channels.newInputStream(file.position(start)).readNBytes(bytes, 0, length);
      return new String(bytes, UTF_8);
    } catch (IOException e) {
      throw trouble(e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw trouble(e);
    }
  }

  private static BadInput trouble(IOException e) {
    return new BadInput(
        "Cannot keep replies in the temporary folder: " + FileTrouble.of(e) + ".", e);
  }
}
