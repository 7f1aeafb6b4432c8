package dev.proofload.importers.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Supplier;

/** Texts in a temporary file. It is its owner's alone and, on Unix, has no name once it is open. */
final class ResponseSpool implements AutoCloseable {
  private final FileChannel file;

  ResponseSpool() {
    try {
      file = FileChannel.open(Files.createTempFile("proofload", ""), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw ioError(e);
    }
  }

  synchronized Supplier<String> store(String text) {
    try {
      byte[] bytes = text.getBytes(UTF_8);
      long start = file.size();
      int length = bytes.length;
      Channels.newOutputStream(file.position(start)).write(bytes);
      return () -> read(start, length);
    } catch (IOException e) {
      throw ioError(e);
    }
  }

  private synchronized String read(long start, int length) {
    try {
      byte[] bytes = new byte[length];
      Channels.newInputStream(file.position(start)).readNBytes(bytes, 0, length);
      return new String(bytes, UTF_8);
    } catch (IOException e) {
      throw ioError(e);
    }
  }

  @Override
  public synchronized void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw ioError(e);
    }
  }

  private static BadInput ioError(IOException e) {
    return new BadInput(
        "Cannot keep replies in the temporary folder: " + FileErrors.of(e) + ".", e);
  }
}
