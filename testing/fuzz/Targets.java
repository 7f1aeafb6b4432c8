import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proofload.BadInput;
import dev.proofload.Feed;
import dev.proofload.analysis.scale.ThroughputCsv;
import dev.proofload.importers.curl.CurlImporter;
import dev.proofload.importers.draft.PlanGenerator;
import dev.proofload.importers.draft.RequestFilter;
import dev.proofload.importers.har.HarImporter;
import dev.proofload.importers.results.ImportedLog;
import dev.proofload.importers.results.JtlImporter;
import dev.proofload.importers.results.TimingsImporter;
import dev.proofload.importers.results.XsTestImporter;
import dev.proofload.importers.traffic.Recording;
import dev.proofload.plan.OemStressReader;
import dev.proofload.plan.PlanFile;
import dev.proofload.report.run.RunReports;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.spi.RunKind;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * What Jazzer calls. A reader may refuse its input with {@link BadInput}; anything else that it
 * throws is a finding, and so is taking long. Nothing that is read is run.
 */
public class Targets {
  private static final String TARGET = System.getProperty("target");
  private static final Path FOLDER = Path.of(System.getProperty("java.io.tmpdir"));
  private static final long MOST_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static int calls;

  public static void fuzzerTestOneInput(byte[] input) throws Throwable {
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    refusable(() -> read(input));
    long took = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
    // The first calls load and instrument the classes.
    if (++calls > 50 && took > MOST_NANOS) {
      throw new AssertionError(input.length + " bytes took " + took / 1_000_000 + " ms of CPU");
    }
  }

  interface Reader {
    void read() throws Throwable;
  }

  static void refusable(Reader reader) throws Throwable {
    try {
      reader.read();
    } catch (BadInput refused) {
      // A right answer.
    }
  }

  private static void read(byte[] input) throws Throwable {
    if (TARGET.equals("phrases")) {
      Phrases.read(input);
      return;
    }
    Path file = Files.write(FOLDER.resolve("input." + TARGET), input);
    switch (TARGET) {
      case "plan" -> plan(file).read(Targets::confine);
      case "ini" -> OemStressReader.read(plan(file), plan -> plan);
      case "har" -> draft(HarImporter.read(file));
      case "curl" -> draft(CurlImporter.read(file));
      case "jsonl" -> Feed.of(file, Feed.Order.CYCLE).row(0);
      case "csv" -> {
        refusable(() -> Feed.of(file, Feed.Order.CYCLE).row(0));
        ThroughputCsv.read(file);
      }
      case "jtl" -> replay(JtlImporter.read(file, ""));
      case "xstest" -> replay(XsTestImporter.read(file));
      case "timings" -> replay(TimingsImporter.read(file, TimeUnit.MILLISECONDS, ""));
      case "run" -> report(new String(input, UTF_8).split("\n", 2));
      default -> throw new IllegalStateException("There is no target " + TARGET);
    }
  }

  private static PlanFile plan(Path file) {
    return PlanFile.at(file).environment(Map.of("TOKEN", "t0ken"));
  }

  private static void confine(Path named) {
    if (!named.normalize().startsWith(FOLDER)) {
      throw new BadInput("Outside the folder");
    }
  }

  private static void draft(Recording recording) throws IOException {
    Path plan = FOLDER.resolve("plan.yaml");
    try (recording) {
      new PlanGenerator(recording, RequestFilter.DEFAULT).write(plan);
    } finally {
      try (var written = Files.newDirectoryStream(FOLDER, "plan*")) {
        written.forEach(file -> file.toFile().delete());
      }
    }
  }

  private static void replay(ImportedLog log) {
    try (log) {
      log.info(RunKind.RUN, Map.of(), List.of());
      ResultAggregator aggregator = new ResultAggregator();
      log.replay(List.of(), aggregator);
      aggregator.result();
    }
  }

  /** The first line is run.json, and the rest is the history. */
  private static void report(String[] files) throws IOException {
    Files.writeString(FOLDER.resolve("run.json"), files[0]);
    Files.writeString(FOLDER.resolve("intervals.jsonl"), files[files.length - 1]);
    RunReports.rebuild(RunFolder.open(FOLDER));
  }
}
