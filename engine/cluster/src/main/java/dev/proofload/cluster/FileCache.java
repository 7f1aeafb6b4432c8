package dev.proofload.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The files that a node has been sent, by hash. A feed or a plan may hold passwords, so each file
 * is encrypted with its own hash, which the node knows only while a coordinator asks for that file.
 * One thread uses it at a time.
 */
final class FileCache {
  private static final int BLOCK = 1 << 16;

  private final Path folder;
  private final long maxBytes;
  private @Nullable OutputStream partialFile;
  private @Nullable Cipher partialCipher;

  FileCache(Path folder, long maxBytes) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.maxBytes = maxBytes;
  }

  static String hash(Path file) throws IOException {
    MessageDigest digest = sha256();
    try (InputStream in = Files.newInputStream(file)) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  boolean has(String hash) {
    return Files.exists(entry(hash));
  }

  /** Files arrive one at a time. Each enters the cache when its last chunk has arrived. */
  void store(ClusterProtocol.Chunk chunk) throws IOException {
    Path partial = folder.resolve("partial");
    if (partialFile == null || partialCipher == null) {
      partialFile = Files.newOutputStream(partial);
      partialCipher = cipher(chunk.hash());
    }
    if (chunk.bytes().length > 0) {
      partialFile.write(partialCipher.update(chunk.bytes()));
    }
    if (chunk.last()) {
      closePartial();
      Files.move(partial, entry(chunk.hash()), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Drops a file that has only partly arrived. */
  void closePartial() throws IOException {
    OutputStream open = partialFile;
    partialFile = null;
    if (open != null) {
      open.close();
    }
  }

  void copy(String hash, Path to) throws IOException {
    MessageDigest digest = sha256();
    Cipher cipher = cipher(hash);
    try (InputStream in = Files.newInputStream(entry(hash));
        OutputStream out = new DigestOutputStream(Files.newOutputStream(to), digest)) {
      for (byte[] block = in.readNBytes(BLOCK); block.length > 0; block = in.readNBytes(BLOCK)) {
        out.write(cipher.update(block));
      }
    }
    if (!HexFormat.of().formatHex(digest.digest()).equals(hash)) {
      Files.delete(entry(hash));
      throw new IOException(to.getFileName() + " changed on its way, so run again");
    }
    Files.setLastModifiedTime(entry(hash), FileTime.from(Instant.now()));
  }

  /** Evicts the least recently used files. */
  void trim() throws IOException {
    List<Path> entries;
    try (Stream<Path> all = Files.list(folder)) {
      entries =
          all.sorted(Comparator.comparingLong(file -> -file.toFile().lastModified())).toList();
    }
    long size = 0;
    for (Path entry : entries) {
      size += Files.size(entry);
      if (size > maxBytes) {
        Files.delete(entry);
      }
    }
  }

  private Path entry(String hash) {
    return folder.resolve(HexFormat.of().formatHex(sha256().digest(hash.getBytes(US_ASCII))));
  }

  /**
   * In counter mode, encrypting also decrypts. Each key encrypts one file, so the counter can start
   * at 0.
   */
  private static Cipher cipher(String hash) {
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(HexFormat.of().parseHex(hash), "AES"),
          new IvParameterSpec(new byte[16]));
      return cipher;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
