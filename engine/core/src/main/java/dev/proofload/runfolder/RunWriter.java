package dev.proofload.runfolder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Plan;
import dev.proofload.Result;
import dev.proofload.engine.Run;
import dev.proofload.metrics.Event;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a run to a new folder as it happens, one complete line per history entry. */
public final class RunWriter {
  private final RunFolder folder;
  private final boolean madeFolder;
  private final OutputStream history;
  private boolean written;
  private @Nullable String writeError;

  private RunWriter(RunFolder folder, boolean madeFolder, OutputStream history) {
    this.folder = folder;
    this.madeFolder = madeFolder;
    this.history = history;
  }

  /** Claims a folder that is new or empty. */
  public static RunWriter create(Path path, Plan plan) {
    return create(path, RunInfo.of(plan));
  }

  public static RunWriter create(Path path, RunInfo info) {
    try {
      boolean isNew = !Files.exists(path);
      Files.createDirectories(path);
      try (Stream<Path> files = Files.list(path)) {
        if (files.findAny().isPresent()) {
          throw new BadInput(
              "%s is not empty, and a run never overwrites one. Give --out a new folder."
                  .formatted(path));
        }
      }
      FileErrors.writeNew(path.resolve(RunFolder.INFO), Json.pretty(info));
      // Not a channel, which an interrupt would close.
      OutputStream history = new FileOutputStream(path.resolve(RunFolder.HISTORY).toFile());
      return new RunWriter(new RunFolder(path, info), isNew, history);
    } catch (IOException e) {
      throw unwritable(path, e);
    }
  }

  public RunFolder folder() {
    return folder;
  }

  /** Why the history on disk lacks some of the run, which may be only its last line. */
  public Optional<String> writeError() {
    return Optional.ofNullable(writeError);
  }

  /**
   * Executes the run and writes its history. Bad input found before any load leaves no folder.
   *
   * @param listener gets each entry once it is on disk
   */
  public Result record(Run run, Consumer<HistoryEntry> listener) {
    try (history) {
      return run.execute(
          entry -> {
            append(entry, run);
            listener.accept(entry);
          });
    } catch (BadInput e) {
      if (!written) {
        discard(e);
      }
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes an imported history. If that fails, the folder is removed. */
  public void record(Consumer<Consumer<HistoryEntry>> source) {
    try (history) {
      source.accept(
          entry -> {
            try {
              write(entry);
            } catch (IOException e) {
              throw unwritable(folder.path(), e);
            }
          });
    } catch (BadInput e) {
      discard(e);
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(HistoryEntry entry) throws IOException {
    history.write((Json.MAPPER.writeValueAsString(entry) + "\n").getBytes(UTF_8));
  }

  private static BadInput unwritable(Path path, IOException error) {
    return new BadInput(
        "Cannot keep the run in %s: %s. Give --out another folder."
            .formatted(path, FileErrors.of(error)),
        error);
  }

  private void append(HistoryEntry entry, Run run) {
    written = true;
    if (writeError != null) {
      return;
    }
    try {
      write(entry);
    } catch (IOException e) {
      // A line after half a line would make the whole history unreadable.
      writeError = "%s could not be written: %s.".formatted(RunFolder.HISTORY, FileErrors.of(e));
      run.stop(new Event(Event.Kind.INTERRUPTED, "Stopped because " + writeError));
    }
  }

  private void discard(BadInput cause) {
    FileErrors.remove(folder.path().resolve(RunFolder.HISTORY), cause);
    FileErrors.remove(folder.path().resolve(RunFolder.INFO), cause);
    if (madeFolder) {
      FileErrors.remove(folder.path(), cause);
    }
  }
}
