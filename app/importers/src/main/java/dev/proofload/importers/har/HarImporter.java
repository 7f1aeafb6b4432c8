package dev.proofload.importers.har;

import dev.proofload.BadInput;
import dev.proofload.importers.traffic.Payload;
import dev.proofload.importers.traffic.RecordedExchange;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads an HTTP Archive, one entry at a time. */
public final class HarImporter {
  private static final int MAX_TEXT_LENGTH = 64 << 20;
  private static final int MAX_DEPTH = 1000;
  private static final String EXPORT_ADVICE =
      "Export it again from the browser's network panel, as HAR.";
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength(MAX_TEXT_LENGTH)
                          .maxNestingDepth(MAX_DEPTH)
                          .build())
                  .build())
          .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private final JsonParser json;
  private final Recording recording;
  private final ServiceWorkerFilter worker = new ServiceWorkerFilter();

  private HarImporter(JsonParser json, Recording recording) {
    this.json = json;
    this.recording = recording;
  }

  public static Recording read(Path file) {
    Recording recording = new Recording(file.toString(), true);
    try (InputStream in = Files.newInputStream(file);
        JsonParser json = JSON.createParser(in)) {
      new HarImporter(json, recording).read();
      return recording;
    } catch (IOException e) {
      recording.close();
      throw FileErrors.unreadable(file, e);
    } catch (RuntimeException e) {
      recording.close();
      throw e;
    }
  }

  /** Replaces the parser's error messages, which quote the file and so could show secrets. */
  private void read() {
    try {
      if (json.nextToken() != JsonToken.START_OBJECT
          || !skipTo("log", JsonToken.START_OBJECT)
          || !skipTo("entries", JsonToken.START_ARRAY)) {
        throw error(line(), "This is not a HAR file: it has no list log.entries. " + EXPORT_ADVICE);
      }
      while (json.nextToken() != JsonToken.END_ARRAY) {
        entry();
      }
      recording.rewrite(worker::withoutDuplicates);
      noteAbsentBodies();
      while (!json.streamReadContext().inRoot()) {
        json.nextToken();
      }
      if (json.nextToken() != null) {
        throw error(line(), "More follows the end of the archive. Import one archive at a time.");
      }
    } catch (UnexpectedEndOfInputException e) {
      throw error(line(), "The file is cut short. " + EXPORT_ADVICE);
    } catch (StreamConstraintsException e) {
      throw error(
          line(),
          "A text is over %s MiB, or the nesting is deeper than %s. Export it without that request."
              .formatted(MAX_TEXT_LENGTH >> 20, MAX_DEPTH));
    } catch (JacksonIOException e) {
      throw FileErrors.unreadable(recording.source(), e);
    } catch (JacksonException e) {
      throw error(
          line(),
          (json.streamReadContext().inRoot()
                  ? "This is not a HAR file: it is not JSON. "
                  : "The JSON is broken or cut short at column %s. "
                      .formatted(json.currentLocation().getColumnNr()))
              + EXPORT_ADVICE);
    }
  }

  private void entry() {
    int line = line();
    try {
      new HarEntry(HarEntryReader.read(json), recording, worker).add();
    } catch (BadInput e) {
      throw error(line, String.valueOf(e.getMessage()));
    }
  }

  /** Only at the end, since a service worker's request may get its body from the page's. */
  private void noteAbsentBodies() {
    recording.exchanges().stream()
        .map(RecordedExchange::request)
        .filter(request -> request.body().equals(Payload.NONE))
        .filter(request -> request.header("Content-Length").matches("0*[1-9]\\d*"))
        .forEach(request -> HarEntry.noteMissingBytes(recording, request.method()));
  }

  private boolean skipTo(String name, JsonToken kind) {
    while (json.nextToken() == JsonToken.PROPERTY_NAME) {
      if (json.nextToken() == kind && name.equals(json.currentName())) {
        return true;
      }
      json.skipChildren();
    }
    return false;
  }

  private int line() {
    return json.currentLocation().getLineNr();
  }

  private BadInput error(int line, String cause) {
    return FileErrors.at(recording.source(), line, cause);
  }
}
