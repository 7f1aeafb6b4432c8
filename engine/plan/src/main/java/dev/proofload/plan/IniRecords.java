package dev.proofload.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.store.FileErrors;
import dev.proofload.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The records of an {@code oemstress.ini}: each begins at a {@code mod_name}. */
final class IniRecords {
  static final String NAME = "mod_name";
  static final String CONDITION = "os_comp";

  private static final List<String> KEYS =
      List.of(NAME, "cmd_line", "dependency", CONDITION, "min_runtime", "until_stopped");
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_CONDITION_LENGTH = 10_000;

  /** A mark with space on both sides begins a comment. One in {@code --color #fff} does not. */
  private static final Pattern QUOTE_OR_COMMENT = Pattern.compile("\"[^\"]*+\"|(\\s[;#]\\s++\\S)");

  /** What stands after a key, and where. */
  record IniValue(String text, Path file, int line) {
    IniValue continued(IniValue more) {
      if (text.length() > MAX_CONDITION_LENGTH) {
        throw error("The condition has over 10,000 characters.");
      }
      return new IniValue(text + " " + more.text, file, line);
    }

    BadInput error(String message) {
      return FileErrors.at(file, line, message);
    }

    <T> T locateErrors(Supplier<T> code) {
      try {
        return code.get();
      } catch (BadInput e) {
        throw new BadInput("%s:%s: %s".formatted(file, line, e.getMessage()), e);
      }
    }
  }

  private IniRecords() {}

  static List<Map<String, IniValue>> read(Path file) {
    List<Map<String, IniValue>> records = new ArrayList<>();
    List<String> lines = lines(file);
    String last = "";
    for (int i = 0; i < lines.size(); i++) {
      String line = withoutComment(lines.get(i).replace('\u00a0', ' ')).strip();
      String[] halves = line.split("=", 2);
      IniValue value = new IniValue(halves[halves.length - 1].strip(), file, i + 1);
      if (line.isEmpty()
          || line.matches("[;#].*|\\[[^=]*]")
          || (last.isEmpty() && halves.length == 1)) {
        continue;
      } else if (halves.length == 1 && last.equals(CONDITION)) {
        records.getLast().merge(last, value, IniValue::continued);
        continue;
      }
      last = halves[0].strip().toLowerCase(Locale.ROOT);
      if (halves.length == 1 || !KEYS.contains(last)) {
        throw value.error(
            "A line must be KEY=VALUE, with one of the keys %s.%s"
                .formatted(Text.list(KEYS), Text.suggestion(last, KEYS)));
      } else if (last.equals(NAME)) {
        records.add(new HashMap<>());
      }
      if (records.isEmpty() || records.getLast().put(last, value) != null) {
        throw value.error(
            "This '%s' belongs to no module. Begin each with mod_name=.".formatted(last));
      }
    }
    if (records.isEmpty()) {
      throw new BadInput(file + " has no modules. Begin each with a line mod_name=PROGRAM.");
    }
    return records;
  }

  private static String withoutComment(String line) {
    return QUOTE_OR_COMMENT
        .matcher(line)
        .results()
        .filter(found -> found.group(1) != null)
        .findFirst()
        .map(comment -> line.substring(0, comment.start()))
        .orElse(line);
  }

  private static List<String> lines(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadInput(file + " is over 1 MB, which no list of modules is.");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.indexOf('\0') >= 0) {
        throw new BadInput(
            "Cannot read %s: it is not UTF-8 text. Save it as UTF-8.".formatted(file));
      }
      return text.replaceFirst("^\ufeff", "").lines().toList();
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }
}
