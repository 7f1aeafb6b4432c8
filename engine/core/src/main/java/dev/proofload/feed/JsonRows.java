package dev.proofload.feed;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;

/** Streams the objects of a JSON Lines file, or of a JSON array, as rows of text. */
final class JsonRows {
  private static final JsonMapper JSON =
      new JsonMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(CsvRecords.MAX_CHARACTERS)
                      .maxNestingDepth(500)
                      .build())
              .build());

  private JsonRows() {}

  /** Gives each row with the line on which it starts. */
  static void read(Path file, ObjLongConsumer<Map<String, String>> rows) {
    long line = 1;
    try (InputStream in = Files.newInputStream(file);
        JsonParser json = JSON.createParser(in)) {
      boolean listed = false;
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        line = json.currentTokenLocation().getLineNr();
        if (token == JsonToken.START_OBJECT) {
          rows.accept(row(file, json), line);
        } else if (token == (listed ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
          listed = !listed;
        } else {
          throw FileErrors.at(file, line, "a row must be an object, as in {\"name\": \"ann\"}.");
        }
      }
    } catch (JacksonException e) {
      throw malformed(file, line, e);
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }

  private static Map<String, String> row(Path file, JsonParser json) {
    Map<String, String> row = new LinkedHashMap<>();
    long characters = 0;
    for (String key = json.nextName(); key != null; key = json.nextName()) {
      JsonToken token = json.nextToken();
      String value =
          token.isStructStart()
              ? nested(json)
              : token == JsonToken.VALUE_NULL ? "" : json.getString();
      characters += key.length() + value.length();
      checkSize(characters, row.size());
      if (row.put(key, value) != null) {
        throw FileErrors.at(
            file, json.currentLocation().getLineNr(), "a row has the same key twice. Remove one.");
      }
    }
    return row;
  }

  private static String nested(JsonParser json) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      int depth = 0;
      do {
        out.copyCurrentEventExact(json);
        depth +=
            json.currentToken().isStructStart() ? 1 : json.currentToken().isStructEnd() ? -1 : 0;
        checkSize(text.getBuffer().length(), 0);
      } while (depth > 0 && json.nextToken() != null);
    }
    return text.toString();
  }

  /** The parser limits each text, but not how many a row has. */
  private static void checkSize(long characters, int keys) {
    if (characters > CsvRecords.MAX_CHARACTERS || keys > Columns.MAX_COLUMNS) {
      throw new StreamConstraintsException("The row is too large");
    }
  }

  private static BadInput malformed(Path file, long rowLine, JacksonException e) {
    if (e instanceof StreamConstraintsException) {
      return FileErrors.at(
          file,
          rowLine,
          "the row has over 4 million characters, 10,000 keys or 500 levels. Make it smaller.");
    } else if (e instanceof JacksonIOException cause) {
      return FileErrors.unreadable(file, cause);
    }
    long line = e.getLocation() == null ? rowLine : e.getLocation().getLineNr();
    return FileErrors.at(
        file,
        line,
        String.valueOf(e.getOriginalMessage()).contains("UTF-8")
            ? "this is not UTF-8 text. Save the file as UTF-8."
            : "this is not valid JSON. Check the quotes, commas and brackets"
                + (line > rowLine ? " here and from line " + rowLine + " on." : "."));
  }
}
