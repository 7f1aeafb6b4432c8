package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.proofload.BadInput;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.plan.PlanFile;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A plan's file and the files beside it. None of them may exist yet. */
public final class PlanOutput {
  private static final int MAX_PLAN_BYTES = dev.proofload.plan.yaml.YamlParser.MAX_BYTES;
  private static final String STUB_FILE = "plan.yaml";

  private final Path file;
  private final Map<Payload, Path> bodies = new LinkedHashMap<>();
  private final Set<String> referencedFiles = new LinkedHashSet<>();

  PlanOutput(Path file) {
    this.file = file;
  }

  /** Refuses, before any work is done, a place where a plan cannot be written. */
  public static void requireUnused(Path file) {
    Path folder = file.toAbsolutePath();
    while (!Files.exists(folder) && folder.getParent() != null) {
      folder = folder.getParent();
    }
    if (Files.exists(file, NOFOLLOW_LINKS)) {
      throw new BadInput(
          Text.plain(file + " exists, and a plan is never overwritten. Give another --out."));
    } else if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new BadInput(Text.plain("Cannot write in %s. Give another --out.".formatted(folder)));
    }
  }

  /** The file, or the first of {@code NAME-2.yaml} and so on that does not exist. */
  public static Path unusedPath(Path file) {
    Path free = file;
    for (int n = 2; Files.exists(free, NOFOLLOW_LINKS); n++) {
      free =
          file.resolveSibling(
              ("" + file.getFileName()).replaceFirst("(\\.\\w+)?$", "-" + n + "$1"));
    }
    return free;
  }

  /**
   * For validation, every file path is replaced with the plan's own, so that no other file is read.
   */
  String stubPath(Payload body) {
    return STUB_FILE;
  }

  /** A file's path as it is written in the plan: relative to the plan's folder. */
  String path(Payload body) {
    if (body instanceof Payload.FileReference(String path)) {
      referencedFiles.add(path);
      try {
        Path folder = file.toAbsolutePath().normalize().resolveSibling("");
        return ValueSlot.literal(
            Path.of(path).isAbsolute()
                ? path
                : folder.relativize(Path.of(path).toAbsolutePath().normalize()).toString());
      } catch (InvalidPathException e) {
        throw new BadInput(Text.plain("'%s' is not a file's path.".formatted(path)), e);
      }
    }
    String stem = ("" + file.getFileName()).replaceFirst("\\.\\w+$", "");
    Path beside =
        bodies.computeIfAbsent(
            body,
            same ->
                unusedPath(
                    file.resolveSibling("%s-body%s.bin".formatted(stem, bodies.size() + 1))));
    return ValueSlot.literal("" + beside.getFileName());
  }

  boolean namesFiles() {
    return !bodies.isEmpty() || !referencedFiles.isEmpty();
  }

  void check(String text, Set<String> variables) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length > MAX_PLAN_BYTES) {
      throw new BadInput(
          "The plan would be over %s MiB, the most that a plan can be. Record a shorter visit, or keep less."
              .formatted(MAX_PLAN_BYTES >> 20));
    }
    try {
      Path folder = Files.createTempDirectory("proofload");
      Path copy = folder.resolve(STUB_FILE);
      try {
        Files.write(copy, bytes);
        PlanFile.at(copy)
            .environment(variables.stream().collect(Collectors.toMap(name -> name, name -> "1")))
            .read();
      } catch (BadInput e) {
        throw new BadInput(
            "These requests make a plan that would not load, so none was written. Take out the request that it shows:\n"
                + String.valueOf(e.getMessage()).replace(copy.toString(), "the plan"),
            e);
      } finally {
        Files.deleteIfExists(copy);
        Files.delete(folder);
      }
    } catch (IOException e) {
      throw new BadInput(
          "Cannot check the plan in the temporary folder: " + FileErrors.of(e) + ".", e);
    }
  }

  void write(String text) {
    requireUnused(file);
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      for (var body : bodies.entrySet()) {
        Files.write(body.getValue(), bytes(body.getKey()), CREATE_NEW);
      }
      FileErrors.writeNew(file, text);
    } catch (IOException e) {
      throw new BadInput(
          Text.plain("Cannot write %s: %s. Give another --out.".formatted(file, FileErrors.of(e))),
          e);
    }
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (!bodies.isEmpty()) {
      notes.add(
          "Uploads and large or binary bodies are beside the plan, as they were sent; look them over for secrets: "
              + Text.list(bodies.values().stream().map(path -> "" + path.getFileName()).toList())
              + ".");
    }
    if (!referencedFiles.isEmpty()) {
      notes.add(
          "When it runs, the plan reads these files, which the import did not open: "
              + Text.list(referencedFiles)
              + ".");
    }
    return notes;
  }

  private static byte[] bytes(Payload body) {
    return body instanceof Payload.Binary binary
        ? binary.bytes().array()
        : ((Payload.Text) body).text().getBytes(UTF_8);
  }
}
