package dev.proofload.soak;

import dev.proofload.BadInput;
import dev.proofload.metrics.GaugeKey;
import dev.proofload.text.Text;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A threshold on memory: a size in MB, or a percentage of each gauge's own limit. */
record MemoryLimit(String text, double amount, boolean percentage) {
  static final MemoryLimit DEFAULT = parse("90%");

  static MemoryLimit parse(String text) {
    Matcher parts =
        Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) ?(%|[mg](?:i?b)?)")
            .matcher(text.strip().toLowerCase(Locale.ROOT));
    double number = parts.matches() ? Double.parseDouble(parts.group(1)) : 0;
    if (number == 0 || (parts.group(2).equals("%") && number > 100)) {
      throw new BadInput(
          "'%s' is not a memory limit. Give a size or a share, as in 512MB, 2GB or 90%%."
              .formatted(Text.plain(text)));
    }
    double unit =
        switch (parts.group(2)) {
          case "g", "gb" -> 1000;
          case "gib" -> 1073.741824;
          case "mib" -> 1.048576;
          default -> 1;
        };
    return new MemoryLimit(text.strip(), number * unit, parts.group(2).equals("%"));
  }

  /** The threshold for a gauge, in MB, or NaN if the limit does not apply to it. */
  double of(GaugeKey key, Map<String, Double> gauges) {
    // Used heap fills up between collections by design, so only live heap is limited. An absolute
    // size is never meant for the whole host.
    if (!key.name().equals(GaugeKey.MEMORY) && !key.name().equals(GaugeKey.LIVE_HEAP)) {
      return Double.NaN;
    }
    double whole = gauges.getOrDefault(key.limitKey(), Double.NaN);
    return percentage
        ? whole * amount / 100
        : key.probe().equals("host") ? DEFAULT.of(key, gauges) : amount;
  }
}
