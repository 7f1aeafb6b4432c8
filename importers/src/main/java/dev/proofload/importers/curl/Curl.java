package dev.proofload.importers.curl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.importers.curl.Options.Option;
import dev.proofload.importers.curl.Script.Word;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.store.FileTrouble;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Reads curl commands, as bash or Windows' cmd would hand them to curl. It runs nothing. */
public final class Curl {
  private static final int LARGEST = 16 << 20;
  private static final Pattern PROGRAM = Pattern.compile("(?i)(.*[/\\\\])?curl(\\.exe)?");
  private static final Pattern START = Pattern.compile("(?i)\\bcurl\\b");

  private Curl() {}

  public static Recording read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    } catch (IOException e) {
      throw FileTrouble.unreadable(file, e);
    }
  }

  /** Reads a stream, such as standard input, under a name for messages. */
  public static Recording read(String name, InputStream in) {
    try {
      byte[] bytes = in.readNBytes(LARGEST + 1);
      if (bytes.length > LARGEST) {
        throw new IOException("it is over " + (LARGEST >> 20) + " MiB");
      }
      return parse(name, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (IOException e) {
      throw FileTrouble.unreadable(name, e);
    }
  }

  static Recording parse(String file, String text) {
    String clean = text.replaceFirst("^\ufeff", "").replaceAll("\r\n?", "\n");
    if (!START.matcher(clean).find() || clean.stripLeading().startsWith("{")) {
      throw notCurl(file, 1);
    }
    String bytes = new String(clean.getBytes(UTF_8), ISO_8859_1);
    Script script = Cmd.wrote(bytes) ? new Cmd(file, bytes) : new Bash(file, bytes);
    Recording recording = new Recording(file, false);
    try {
      recording.option("redirects", 0); // As curl does, unless a command has --location.
      Connections connections = new Connections();
      script.forEachCommand(words -> add(words, recording, connections));
      connections.addTo(recording);
      return recording;
    } catch (RuntimeException e) {
      recording.close();
      throw e;
    }
  }

  private static void add(List<Word> words, Recording recording, Connections connections) {
    int program = words.size() > 1 && words.getFirst().bytes().matches("[$%]") ? 1 : 0;
    int line = words.getFirst().line();
    if (!PROGRAM.matcher(words.get(program).bytes()).matches()) {
      throw notCurl(recording.source(), line);
    }
    connections.beginCommand();
    Command command = new Command(recording, connections);
    for (Option option : Options.of(recording.source(), words.subList(program + 1, words.size()))) {
      blaming(recording, option.line(), () -> command.take(option));
    }
    blaming(recording, line, command::finish);
  }

  private static void blaming(Recording recording, int line, Runnable work) {
    try {
      work.run();
    } catch (BadInput e) {
      throw FileTrouble.at(recording.source(), line, String.valueOf(e.getMessage()));
    }
  }

  private static BadInput notCurl(String file, int line) {
    return FileTrouble.at(
        file,
        line,
        "This is not a curl command. Keep only curl commands in the file, and end each line that continues with \\ (bash) or ^ (cmd).");
  }
}
