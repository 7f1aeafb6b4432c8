package dev.proofload.console;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.report.Table.Tone;
import dev.proofload.report.run.RunReports;
import dev.proofload.report.tables.ResultTables;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.store.FileErrors;
import dev.proofload.store.Json;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;

/** The runs under the console's folder. */
final class PastRuns {
  private static final long MAX_REPORT_BYTES = 32 << 20;

  /** A run's line in the list, in words. */
  record Line(
      String name,
      String started,
      String title,
      String load,
      String verdict,
      Tone tone,
      String rate,
      String p99) {}

  private record CachedLine(long lastModified, Line line) {}

  private final ConsoleRoot folder;
  private final Map<String, CachedLine> cache = new ConcurrentHashMap<>();

  PastRuns(ConsoleRoot folder) {
    this.folder = folder;
  }

  /** The newest first. A run is read again only once its folder has changed. */
  List<Line> lines(List<String> names) {
    cache.keySet().retainAll(names.stream().collect(Collectors.toSet()));
    return names.stream()
        .map(this::line)
        .sorted(Comparator.comparing(Line::started).thenComparing(Line::name).reversed())
        .toList();
  }

  /** A run that was killed has no report yet, and gets one. */
  String report(String name) {
    RunFolder run = folder.openRun(name);
    Path page = RunReports.page(run);
    if (!Files.isRegularFile(page)) {
      RunReports.rebuild(run);
    }
    try {
      if (Files.size(page) > MAX_REPORT_BYTES) {
        throw new BadInput(page + " is over 32 MB. Open the file itself.");
      }
      return Files.readString(page);
    } catch (IOException e) {
      throw FileErrors.unreadable(page, e);
    }
  }

  private Line line(String name) {
    try {
      long written = folder.resolve(name).toFile().lastModified();
      CachedLine last = cache.get(name);
      if (last == null || last.lastModified() != written) {
        last = new CachedLine(written, read(name));
        cache.put(name, last);
      }
      return last.line();
    } catch (BadInput | JacksonException e) {
      return new Line(
          name, "", name, "", "unreadable", Tone.DOUBTFUL, ResultTables.NONE, ResultTables.NONE);
    }
  }

  private Line read(String name) {
    RunFolder run = folder.openRun(name);
    RunInfo info = run.info();
    String started = Objects.toString(info.started(), "");
    String title = Text.plain(Objects.toString(info.title(), ""));
    String load = info.kind().name().equals("run") ? info.plan().describe() : info.kind().name();
    Path summary = run.path().resolve("summary.json");
    if (!Files.isRegularFile(summary)) {
      return new Line(
          name,
          started,
          title,
          load,
          "unfinished",
          Tone.DOUBTFUL,
          ResultTables.NONE,
          ResultTables.NONE);
    }
    Result result = Json.MAPPER.readValue(summary, Result.class);
    if (result.total() == null || result.verdict() == null || result.phases() == null) {
      throw new BadInput(summary + " is damaged.");
    }
    Result.Latency latency = result.total().latencyMs();
    return new Line(
        name,
        started,
        title,
        load,
        ResultTables.verdict(result.concluded()),
        ResultTables.tone(result.concluded()),
        Numbers.rate(result.total().rate()),
        latency.max() == 0 ? ResultTables.NONE : Numbers.millis(latency.p99()));
  }
}
