package dev.proofload.analysis.scale;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.proofload.Result;
import dev.proofload.Verdict;
import dev.proofload.analysis.Answer;
import dev.proofload.analysis.PhaseLog;
import dev.proofload.text.Numbers;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a sweep found. Its verdict is that of the worst level. */
public record SweepAnswer(
    Result result, @JsonUnwrapped Scalability scalability, @JsonIgnore List<Level> levels)
    implements Answer {

  /** One phase of the sweep. Its throughput is successful iterations per second. */
  public record Level(int users, Result result) {
    public double throughput() {
      return result.iterations().okRate();
    }

    /** The iterations, without those that were only thinking when the level ended. */
    public long count() {
      return result.iterations().ok() + errors();
    }

    public long errors() {
      Result.Iterations all = result.iterations();
      return all.scheduled() - all.ok() - all.cutThinking();
    }

    public boolean limited() {
      return result.generator().limited();
    }

    /**
     * Whether the level is used in the fit: it ran to its end, and the generator was not the
     * bottleneck.
     */
    public boolean fitted() {
      return result.complete() && !limited();
    }

    String name() {
      return Numbers.count(users, "user");
    }
  }

  static SweepAnswer of(Sweep sweep, PhaseLog.CompletedRun run) {
    List<Level> levels =
        run.phases().stream().map(p -> new Level((int) p.level(), p.result())).toList();
    Scalability scalability =
        new ScalabilityEstimator(
                levels.stream()
                    .filter(Level::fitted)
                    .map(level -> new Point(level.users(), level.throughput()))
                    .toList(),
                levels.stream().filter(Level::limited).map(Level::users).distinct().toList())
            .scalability();
    Result measured = run.measured();
    Optional<Level> worst =
        levels.stream()
            .filter(level -> !level.result().passed())
            .max(Comparator.comparing(level -> level.result().verdict()));
    String reason =
        run.abortReason()
                .map(
                    why ->
                        "%s %s of %s levels ran. "
                            .formatted(why, levels.size(), sweep.users().size()))
                .orElse("")
            + worst.map(w -> "At %s: %s ".formatted(w.name(), w.result().reason())).orElse("")
            + scalability.sentence();
    Verdict verdict =
        run.abortReason().isPresent() && measured.verdict() == Verdict.INVALID
            ? Verdict.INVALID
            : worst.map(level -> level.result().verdict()).orElse(Verdict.PASS);
    Result judged =
        measured.judged(
            levels.isEmpty() ? Verdict.INVALID : verdict,
            reason,
            run.abortReason().isEmpty() && measured.complete(),
            worst
                .or(() -> levels.reversed().stream().findFirst())
                .map(level -> level.result().rules())
                .orElse(List.of()),
            measured.notes());
    return new SweepAnswer(judged, scalability, levels);
  }

  @Override
  public List<Check> checks() {
    return levels.stream()
        .map(level -> new Check(level.name(), level.result().verdict(), level.result().reason()))
        .toList();
  }
}
