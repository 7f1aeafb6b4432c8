package dev.proofload.report.export;

import dev.proofload.Stage;
import dev.proofload.metrics.Samples;
import dev.proofload.metrics.Window;
import dev.proofload.report.history.IntervalSequencer;
import dev.proofload.report.history.IntervalSequencer.TimedInterval;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.text.Text;
import java.io.PrintStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;

/** Latency in nanoseconds as an HdrHistogram log: the total untagged, and each step under a tag. */
final class HistogramLog {
  private final HistogramLogWriter log;
  private final Histogram histogram = new Histogram(3);
  private final Map<String, String> tags = new HashMap<>();

  private HistogramLog(HistogramLogWriter log) {
    this.log = log;
  }

  static void write(RunFolder run, PrintStream out) {
    HistogramLogWriter log = new HistogramLogWriter(out);
    long started = Instant.parse(run.info().started()).toEpochMilli();
    log.outputLogFormatVersion();
    log.outputStartTime(started);
    log.outputBaseTime(started);
    log.outputLegend();
    run.read(new IntervalSequencer(new HistogramLog(log)::add));
  }

  /** The warm-up is left out, so that the log adds up to the run's metrics. */
  private void add(TimedInterval second) {
    Window measured = new Window();
    second.interval().windows().entrySet().stream()
        .filter(window -> !window.getKey().equals(Stage.WARMUP))
        .forEach(window -> measured.add(window.getValue()));
    add(second, null, measured.total().latency());
    measured.steps().forEach((name, step) -> add(second, tag(name), step.latency()));
  }

  private void add(TimedInterval second, @Nullable String tag, Samples latency) {
    if (latency.count() > 0) {
      histogram.reset();
      latency.forEachBucket(histogram::recordValueWithCount);
      histogram.setTag(tag);
      log.outputIntervalHistogram(second.from(), second.to(), histogram);
    }
  }

  /** A tag can hold no space or comma, and two steps must not come to share one. */
  private String tag(String step) {
    if (!tags.containsKey(step)) {
      String plain = Text.plain(step).replaceAll("[\\p{Z},]|^$", "_");
      String tag = plain;
      for (int n = 2; tags.containsValue(tag); n++) {
        tag = plain + "~" + n;
      }
      tags.put(step, tag);
    }
    return tags.get(step);
  }
}
