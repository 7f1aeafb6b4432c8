package dev.proofload.importers.curl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.importers.curl.CurlOptions.Option;
import dev.proofload.importers.curl.ShellTokenizer.Word;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads curl commands, as bash or Windows' cmd would hand them to curl. It runs nothing. */
public final class CurlImporter {
  private static final int MAX_BYTES = 16 << 20;
  private static final Pattern PROGRAM = Pattern.compile("(?i)(.*[/\\\\])?curl(\\.exe)?");
  private static final Pattern START = Pattern.compile("(?i)\\bcurl\\b");

  private CurlImporter() {}

  public static Recording read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    } catch (IOException e) {
      throw FileErrors.unreadable(file, e);
    }
  }

  /** Reads a stream, such as standard input, under a name for messages. */
  public static Recording read(String name, InputStream in) {
    try {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new IOException("it is over " + (MAX_BYTES >> 20) + " MiB");
      }
      return parse(name, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (IOException e) {
      throw FileErrors.unreadable(name, e);
    }
  }

  static Recording parse(String file, String text) {
    String clean = text.replaceFirst("^\ufeff", "").replaceAll("\r\n?", "\n");
    if (!START.matcher(clean).find() || clean.stripLeading().startsWith("{")) {
      throw notCurlError(file, 1);
    }
    String bytes = new String(clean.getBytes(UTF_8), ISO_8859_1);
    ShellTokenizer tokenizer =
        CmdTokenizer.isCmdSyntax(bytes)
            ? new CmdTokenizer(file, bytes)
            : new BashTokenizer(file, bytes);
    Recording recording = new Recording(file, false);
    try {
      recording.option("redirects", 0); // As curl does, unless a command has --location.
      CurlConnectionOptions connections = new CurlConnectionOptions();
      tokenizer.forEachCommand(words -> add(words, recording, connections));
      connections.addTo(recording);
      return recording;
    } catch (RuntimeException e) {
      recording.close();
      throw e;
    }
  }

  private static void add(
      List<Word> words, Recording recording, CurlConnectionOptions connections) {
    int program = words.size() > 1 && words.getFirst().bytes().matches("[$%]") ? 1 : 0;
    int line = words.getFirst().line();
    if (!PROGRAM.matcher(words.get(program).bytes()).matches()) {
      throw notCurlError(recording.source(), line);
    }
    connections.beginCommand();
    CurlCommand command = new CurlCommand(recording, connections);
    for (Option option :
        CurlOptions.parse(recording.source(), words.subList(program + 1, words.size()))) {
      locateErrors(recording, option.line(), () -> command.apply(option));
    }
    locateErrors(recording, line, command::finish);
  }

  private static void locateErrors(Recording recording, int line, Runnable work) {
    try {
      work.run();
    } catch (BadInput e) {
      throw FileErrors.at(recording.source(), line, String.valueOf(e.getMessage()));
    }
  }

  private static BadInput notCurlError(String file, int line) {
    return FileErrors.at(
        file,
        line,
        "This is not a curl command. Keep only curl commands in the file, and end each line that continues with \\ (bash) or ^ (cmd).");
  }
}
