package dev.proofload.runfolder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Json;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.LineNumberReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** A run on disk. Its reports are derived from its info, its history and its comparison. */
public record RunFolder(Path path, RunInfo info) {
  static final String INFO = "run.json";
  static final String HISTORY = "intervals.jsonl";
  private static final JsonMapper STRICT =
      Json.MAPPER.rebuild().annotationIntrospector(new RequiredValues()).build();
  private static final ObjectReader ENTRIES =
      STRICT.readerFor(HistoryEntry.class).without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static final int MAX_INFO_BYTES = 32 << 20;

  public static boolean isAt(Path path) {
    return Files.isRegularFile(path.resolve(INFO));
  }

  public static RunFolder open(Path path) {
    Path file = path.resolve(INFO);
    if (!isAt(path)) {
      throw new BadInput(
          "%s is not a run folder: it has no %s. Give a folder that a run wrote."
              .formatted(path, INFO));
    }
    try {
      if (file.toFile().length() > MAX_INFO_BYTES) {
        throw damaged(file.toString(), "it is over 32 MiB");
      }
      JsonNode json = FileErrors.withinHeap(file, () -> Json.MAPPER.readTree(file));
      int format = json.required("format").asInt();
      if (format > Result.FORMAT) {
        throw new BadInput(
            "%s has format %s, and this release reads up to %s. Open it with a newer Proofload."
                .formatted(file, format, Result.FORMAT));
      }

      return new RunFolder(path, STRICT.treeToValue(json, RunInfo.class));
    } catch (JacksonException e) {
      throw damaged(file.toString(), e.getOriginalMessage());
    }
  }

  /** Streams the history. A last line that was cut short, as by a kill, is left out. */
  public void read(Consumer<? super HistoryEntry> reader) {
    Path file = path.resolve(HISTORY);
    try (InputStream in = Files.newInputStream(file);
        JsonParser json = ENTRIES.createParser(in)) {
      for (Optional<HistoryEntry> entry = next(json, file);
          entry.isPresent();
          entry = next(json, file)) {
        reader.accept(entry.get());
      }
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    } catch (JacksonIOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }

  private static Optional<HistoryEntry> next(JsonParser json, Path file) throws IOException {
    int line = 0;
    try {
      if (json.nextToken() == null) {
        return Optional.empty();
      }
      line = json.currentTokenLocation().getLineNr();
      HistoryEntry entry = FileErrors.withinHeap(file, () -> ENTRIES.readValue(json));
      if (entry == null) {
        throw damaged(file + ":" + line, "the line is null");
      }
      return Optional.of(entry);
    } catch (JacksonIOException e) {
      throw e;
    } catch (JacksonException e) {
      line = line == 0 ? json.currentLocation().getLineNr() : line;
      if (e instanceof StreamConstraintsException || goesOnAfter(file, line)) {
        throw damaged(file + ":" + line, e.getOriginalMessage());
      }
      return Optional.empty();
    }
  }

  /** Whether there is text below a line. No line is held, since one may be endless. */
  private static boolean goesOnAfter(Path file, int line) throws IOException {
    try (var lines = new LineNumberReader(Files.newBufferedReader(file, ISO_8859_1))) {
      for (int c = lines.read(); c >= 0; c = lines.read()) {
        if (c > ' ' && lines.getLineNumber() >= line) {
          return true;
        }
      }
      return false;
    }
  }

  /** Recomputes the result from the history. */
  public Result result() {
    ResultAggregator aggregator = new ResultAggregator();
    read(aggregator);
    return aggregator.result();
  }

  /** The comparison that {@code run --against} kept, with at least a verdict and a reason. */
  public Optional<JsonNode> comparison() {
    Path file = path.resolve("comparison.json");
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try {
      JsonNode json = FileErrors.withinHeap(file, () -> Json.MAPPER.readTree(file));
      if (!json.path("verdict").isString() || !json.path("reason").isString()) {
        throw damaged(file.toString(), "it lacks a verdict or a reason");
      }
      return Optional.of(json);
    } catch (JacksonException e) {
      throw damaged(file.toString(), e.getOriginalMessage());
    }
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
      FileErrors.remove(draft, e);
      throw new BadInput(
          "Cannot write %s: %s. Fix that, then run: proofload report %s"
              .formatted(file, FileErrors.of(e), path),
          e);
    }
  }

  private static BadInput damaged(String where, String cause) {
    return new BadInput(
        "%s is damaged: %s. Restore it from a copy."
            .formatted(where, Text.shorten(Text.plain(cause), 200)));
  }
}
