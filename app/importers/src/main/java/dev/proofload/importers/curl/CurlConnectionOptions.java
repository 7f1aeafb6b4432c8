package dev.proofload.importers.curl;

import dev.proofload.BadInput;
import dev.proofload.http.HttpOptions;
import dev.proofload.http.message.Origin;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.importers.traffic.ShellVariables;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Merges the connection options of a file's commands. In curl they apply to each command, but in a
 * plan to all steps.
 */
final class CurlConnectionOptions {
  /** The HTTP version that a command's last such option asks for. */
  enum Version {
    HTTP1,
    HTTP2_OFFERED,
    HTTP2_ASSUMED
  }

  private static final Pattern SOURCE = Pattern.compile("\\+?((?:\\[[^\\]]*]|[^:]*):\\d*):.*");

  private final Set<String> resolve = new LinkedHashSet<>();
  private final Set<String> connectTo = new LinkedHashSet<>();

  /** The entries of the commands before the one that is being read. */
  private final Set<String> earlier = new HashSet<>();

  private boolean http2;
  private boolean plainHttp1;

  void beginCommand() {
    earlier.addAll(resolve);
    earlier.addAll(connectTo);
  }

  void resolve(String entry) {
    HttpOptions.defaults().resolve(fixed(entry));
    resolve.remove(entry); // The last one wins.
    add(resolve, entry);
  }

  void connectTo(String entry) {
    HttpOptions.defaults().connectTo(fixed(entry));
    add(connectTo, entry);
  }

  /** Without TLS, curl's --http2 sends HTTP/1.1 and only offers an upgrade. */
  void request(Origin server, Version version) {
    boolean second =
        version == Version.HTTP2_ASSUMED || (version == Version.HTTP2_OFFERED && server.tls());
    http2 |= second;
    plainHttp1 |= !second && !server.tls();
  }

  void addTo(Recording recording) {
    if (http2 && plainHttp1) {
      recording.note(
          "The plan uses HTTP/1.1 throughout: with http2, its http:// requests would fail on a server that lacks HTTP/2.");
    } else if (http2) {
      recording.option("http2", true);
    }
    if (!resolve.isEmpty()) {
      recording.option("resolve", List.copyOf(resolve));
    }
    if (!connectTo.isEmpty()) {
      recording.option("connect_to", List.copyOf(connectTo));
    }
  }

  private void add(Set<String> entries, String entry) {
    String source = source(entry);
    if (!earlier.contains(entry)
        && entries.stream()
            .filter(earlier::contains)
            .map(CurlConnectionOptions::source)
            .anyMatch(source::equalsIgnoreCase)) {
      throw new BadInput(
          "An earlier command sends %s to another server, and a plan has one for all its steps. Import the commands separately."
              .formatted(source));
    } else if (entries.add(entry) && entries.size() > 100) {
      throw new BadInput("An import takes at most 100 entries each of --resolve and --connect-to.");
    }
  }

  /** The HOST:PORT that an entry applies to. */
  private static String source(String entry) {
    return SOURCE.matcher(entry).replaceFirst("$1");
  }

  private static String fixed(String entry) {
    if (ShellVariables.MARK.matcher(entry).find()) {
      throw new BadInput(
          "--resolve and --connect-to cannot be imported with a variable. Write its value out.");
    }
    return entry;
  }
}
