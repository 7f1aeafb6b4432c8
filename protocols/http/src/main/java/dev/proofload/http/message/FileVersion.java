package dev.proofload.http.message;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/** A file as it is now. As a cache's key, it lets a later run see a file that was replaced. */
public record FileVersion(
    Path file, boolean regular, long size, FileTime changed, @Nullable Object inode) {
  public static FileVersion of(Path file) throws IOException {
    BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
    return new FileVersion(
        file, facts.isRegularFile(), facts.size(), facts.lastModifiedTime(), facts.fileKey());
  }
}
