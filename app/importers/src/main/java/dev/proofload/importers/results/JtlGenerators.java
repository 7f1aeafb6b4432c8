package dev.proofload.importers.results;

import dev.proofload.text.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which engine of a distributed JMeter run a thread belongs to. */
final class JtlGenerators {
  /** A thread is named ENGINE-GROUP 2-17. The engine is what was given to -R, with any port. */
  private static final Pattern THREAD = Pattern.compile("(.*) (\\d+)-\\d+");

  private static final Pattern WITH_PORT = Pattern.compile("[^ ]+?:\\d+-");

  private JtlGenerators() {}

  static LogGenerators.Id of(String host, String thread) {
    String name = Text.shorten(thread, 200);
    if (!host.isBlank()) {
      Matcher address = WITH_PORT.matcher(name);
      return new LogGenerators.Id(
          Text.shorten(host, 200) + (address.lookingAt() ? " " + address.group() : ""), "");
    }
    Matcher parts = THREAD.matcher(name);
    if (!parts.matches()) {
      return LogGenerators.Id.ONLY;
    }
    // Hosts and groups may both hold hyphens, so the name cannot be split. But all engines run the
    // same thread groups, and on one engine each group has a number of its own.
    String engineAndGroup = parts.group(1);
    String ending = engineAndGroup.substring(engineAndGroup.lastIndexOf('-') + 1);
    return new LogGenerators.Id(engineAndGroup, ending + " " + parts.group(2));
  }
}
