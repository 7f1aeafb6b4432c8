package dev.proofload.importers.draft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.proofload.BadInput;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.plan.PlanFile;
import dev.proofload.store.FileTrouble;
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
  private static final int LARGEST_PLAN = dev.proofload.plan.yaml.Yaml.MOST_BYTES;
  private static final String STAND_IN = "plan.yaml";

  private final Path file;
  private final Map<Payload, Path> bodies = new LinkedHashMap<>();
  private final Set<String> named = new LinkedHashSet<>();

  PlanOutput(Path file) {
    this.file = file;
  }

  /** Refuses, before any work is done, a place where a plan cannot be written. */
  public static void requireFree(Path file) {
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
  public static Path free(Path file) {
    Path free = file;
    for (int n = 2; Files.exists(free, NOFOLLOW_LINKS); n++) {
      free =
          file.resolveSibling(
              ("" + file.getFileName()).replaceFirst("(\\.\\w+)?$", "-" + n + "$1"));
    }
    return free;
  }

  /** While it is checked, a plan names itself in place of every file, so that no other is read. */
  String standIn(Payload body) {
    return STAND_IN;
  }

  /** A file's path as the plan says it: from the plan's folder. */
  String path(Payload body) {
    if (body instanceof Payload.Named(String path)) {
      named.add(path);
      try {
        Path folder = file.toAbsolutePath().normalize().resolveSibling("");
        return Slot.literal(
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
            same -> free(file.resolveSibling("%s-body%s.bin".formatted(stem, bodies.size() + 1))));
    return Slot.literal("" + beside.getFileName());
  }

  boolean namesFiles() {
    return !bodies.isEmpty() || !named.isEmpty();
  }

  void check(String text, Set<String> variables) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length > LARGEST_PLAN) {
      throw new BadInput(
          "The plan would be over %s MiB, the most that a plan can be. Record a shorter visit, or keep less."
              .formatted(LARGEST_PLAN >> 20));
    }
    try {
      Path folder = Files.createTempDirectory("proofload");
      Path copy = folder.resolve(STAND_IN);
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
          "Cannot check the plan in the temporary folder: " + FileTrouble.of(e) + ".", e);
    }
  }

  void write(String text) {
    requireFree(file);
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      for (var body : bodies.entrySet()) {
        Files.write(body.getValue(), bytes(body.getKey()), CREATE_NEW);
      }
      FileTrouble.writeNew(file, text);
    } catch (IOException e) {
      throw new BadInput(
          Text.plain("Cannot write %s: %s. Give another --out.".formatted(file, FileTrouble.of(e))),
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
    if (!named.isEmpty()) {
      notes.add(
          "When it runs, the plan reads these files, which the import did not open: "
              + Text.list(named)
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
