package dev.proofload.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.figures.Entry;
import dev.proofload.judge.Ledger;
import dev.proofload.text.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** A run on disk. Everything but {@code run.json} and {@code intervals.jsonl} is derived. */
public record RunFolder(Path path, RunInfo info) {
  static final String INFO = "run.json";
  static final String HISTORY = "intervals.jsonl";

  public static RunFolder open(Path path) {
    Path file = path.resolve(INFO);
    if (!Files.isRegularFile(file)) {
      throw new BadInput(
          "%s is not a run folder: it has no %s. Give a folder that a run wrote."
              .formatted(path, INFO));
    }
    try {
      JsonNode json = Json.MAPPER.readTree(file);
      int format = json.required("format").asInt();
      if (format > Result.FORMAT) {
        throw new BadInput(
            "%s has format %s, and this release reads up to %s. Open it with a newer Proofload."
                .formatted(file, format, Result.FORMAT));
      }
      json.required("plan");
      json.required("kind").required("name");
      return new RunFolder(path, Json.MAPPER.treeToValue(json, RunInfo.class));
    } catch (JacksonException e) {
      throw damaged(file.toString(), e.getOriginalMessage());
    }
  }

  /** Streams the history. A last line that was cut short, as by a kill, is left out. */
  public void read(Consumer<? super Entry> reader) {
    Path file = path.resolve(HISTORY);
    ObjectReader entries = Json.MAPPER.readerFor(Entry.class);
    try (var lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      int number = 1;
      for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
        Entry entry;
        try {
          entry = line.isBlank() ? null : entries.readValue(line);
        } catch (JacksonException e) {
          if (lines.readLine() == null) {
            return;
          }
          throw damaged(file + ":" + number, e.getOriginalMessage());
        }
        if (entry != null) {
          reader.accept(entry);
        }
      }
    } catch (IOException e) {
      throw new BadInput("Cannot read %s: %s.".formatted(file, FileTrouble.of(e)), e);
    }
  }

  /** Adds up the history again. */
  public Result result() {
    Ledger ledger = new Ledger();
    read(ledger);
    return ledger.result();
  }

  public void writeSummary(Object summary) {
    write("summary.json", Json.pretty(summary));
  }

  /** Replaces a derived file in one step, so that a reader never sees half of it. */
  public Path write(String name, String content) {
    Path file = path.resolve(name);
    Path draft = path.resolve("." + name + ".draft");
    try {
      Files.write(draft, content.getBytes(UTF_8));
      return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new BadInput(
          "Cannot write %s: %s. Mend that, then run: proofload report %s"
              .formatted(file, FileTrouble.of(e), path),
          e);
    }
  }

  private static BadInput damaged(String where, String cause) {
    return new BadInput(
        "%s is damaged: %s. Restore it from a copy."
            .formatted(where, Text.shorten(Text.plain(cause), 200)));
  }
}
