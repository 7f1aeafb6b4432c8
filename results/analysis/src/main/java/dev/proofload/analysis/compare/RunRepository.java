package dev.proofload.analysis.compare;

import dev.proofload.BadInput;
import dev.proofload.Result;
import dev.proofload.analysis.compare.Release.ComparedRun;
import dev.proofload.metrics.HistoryEntry;
import dev.proofload.metrics.Interval;
import dev.proofload.metrics.PhaseOutline;
import dev.proofload.rules.ResultAggregator;
import dev.proofload.runfolder.RunFolder;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads releases from run folders, and stores which run in a folder is the reference. */
public final class RunRepository {
  /** The label that tells releases apart. */
  public static final String RELEASE_LABEL = "release";

  /** In a folder of runs, holds the name of the one that is the reference. */
  private static final String REFERENCE_FILE = "reference.txt";

  private static final int MAX_RUNS = 10_000;

  private RunRepository() {}

  /** A run, or all runs in a folder. */
  public static Release release(Path path) {
    return release(path, folders(path));
  }

  /** As {@link #release}, but a folder stands for the reference that is marked in it, if any. */
  public static Release reference(Path path) {
    return release(markedReference(path).orElse(path));
  }

  /** Leaves out the candidate, if that is one of the runs in the reference's folder. */
  public static Release reference(Path path, Path candidate) {
    Path source = markedReference(path).orElse(path);
    List<RunFolder> all = folders(source);
    List<RunFolder> others =
        all.stream().filter(run -> !absolute(run.path()).equals(absolute(candidate))).toList();
    return release(source, others.isEmpty() ? all : others);
  }

  /**
   * Marks a run, or a folder of runs, as the reference of its parent folder, and returns that
   * parent.
   */
  public static Path markReference(Path path) {
    Optional<String> obstacle = ComparabilityCheck.problemWithin(release(path));
    if (obstacle.isPresent()) {
      throw new BadInput("Cannot make %s the reference. %s".formatted(path, obstacle.get()));
    }
    Path parent = Objects.requireNonNullElse(absolute(path).getParent(), path);
    try {
      Files.writeString(parent.resolve(REFERENCE_FILE), absolute(path).getFileName() + "\n");
      return parent;
    } catch (IOException e) {
      throw new BadInput(
          "Cannot write %s: %s.".formatted(parent.resolve(REFERENCE_FILE), FileErrors.of(e)), e);
    }
  }

  /**
   * Groups the runs in a folder and its subfolders by a label's value, in the order of each group's
   * first run. A run without the label is grouped by its subfolder, or else stands alone.
   */
  public static List<Release> releasesByLabel(Path path, String label) {
    Map<String, List<ComparedRun>> releases = new LinkedHashMap<>();
    List<RunFolder> runs =
        isRun(path)
            ? folders(path)
            : open(path, children(path).stream().flatMap(RunRepository::runsAt).toList());
    for (RunFolder folder : runs) {
      String place =
          isRun(path) ? name(path) : path.relativize(folder.path()).getName(0).toString();
      releases
          .computeIfAbsent(
              folder.info().labels().getOrDefault(label, place), n -> new ArrayList<>())
          .addAll(runs(folder));
    }
    return releases.entrySet().stream().map(e -> new Release(e.getKey(), e.getValue())).toList();
  }

  private static Optional<Path> markedReference(Path path) {
    Path mark = path.resolve(REFERENCE_FILE);
    if (isRun(path) || !Files.exists(mark)) {
      return Optional.empty();
    }
    try {
      String name = Files.readString(mark).replace("\ufeff", "").strip();
      return Optional.of(
          children(path).stream()
              .filter(child -> name(child).equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new BadInput(
                          "%s names a run that is not in that folder. Mark another with: proofload reference RUN"
                              .formatted(mark))));
    } catch (IOException e) {
      throw FileErrors.unreadable(mark, e);
    }
  }

  private static Release release(Path path, List<RunFolder> folders) {
    List<ComparedRun> runs = folders.stream().flatMap(folder -> runs(folder).stream()).toList();
    List<String> labels = runs.stream().map(ComparedRun::release).distinct().toList();
    boolean labelled = labels.size() == 1 && !labels.getFirst().isEmpty();
    return new Release(labelled ? labels.getFirst() : name(path), runs);
  }

  private static List<ComparedRun> runs(RunFolder folder) {
    ResultAggregator aggregator = new ResultAggregator();
    List<PhaseOutline> outlines = new ArrayList<>();
    List<ServiceTimes.Collector> times = new ArrayList<>();
    Set<Integer> steered = new HashSet<>();
    folder.read(
        aggregator.andThen(
            entry -> {
              if (entry instanceof PhaseOutline outline) {
                outlines.add(outline);
                times.add(new ServiceTimes.Collector());
              } else if (entry instanceof Interval interval && !times.isEmpty()) {
                times.getLast().add(interval);
              } else if (entry instanceof HistoryEntry.LoadChanged) {
                steered.add(outlines.size() - 1);
              }
            }));
    Result whole = aggregator.result();
    String name = name(folder.path());
    String release = folder.info().labels().getOrDefault(RELEASE_LABEL, "");
    if (outlines.isEmpty()) {
      return List.of(new ComparedRun(name, release, folder.info().plan(), whole, false, Map.of()));
    }
    return IntStream.range(0, outlines.size())
        .mapToObj(
            i ->
                new ComparedRun(
                    outlines.size() == 1 ? name : "%s (phase %s)".formatted(name, i + 1),
                    release,
                    outlines.get(i),
                    whole.phases().get(i),
                    steered.contains(i),
                    times.get(i).byStep()))
        .toList();
  }

  private static List<RunFolder> folders(Path path) {
    return open(path, runsAt(path).toList());
  }

  private static List<RunFolder> open(Path path, List<Path> runs) {
    if (runs.isEmpty()) {
      throw new BadInput(
          "%s is neither a run nor a folder of runs. Give a folder that a run wrote, or one that holds such folders."
              .formatted(path));
    } else if (runs.size() > MAX_RUNS) {
      throw new BadInput("%s holds over 10,000 runs. Move the old ones away.".formatted(path));
    }
    return runs.stream()
        .map(RunFolder::open)
        .sorted(Comparator.comparing(run -> String.valueOf(run.info().started())))
        .toList();
  }

  private static Stream<Path> runsAt(Path path) {
    return isRun(path) ? Stream.of(path) : children(path).stream().filter(RunRepository::isRun);
  }

  private static List<Path> children(Path path) {
    if (Files.isRegularFile(path)) {
      throw new BadInput("%s is a file. Give a run's folder, or a folder of runs.".formatted(path));
    }
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(Files::isDirectory).sorted().toList();
    } catch (IOException e) {
      throw FileErrors.unreadable(path, e);
    }
  }

  private static boolean isRun(Path path) {
    return Files.isRegularFile(path.resolve("run.json"));
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private static String name(Path path) {
    return String.valueOf(absolute(path).getFileName());
  }
}
