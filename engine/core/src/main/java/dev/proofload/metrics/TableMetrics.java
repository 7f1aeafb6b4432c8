package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.proofload.TableResult.Heading;
import dev.proofload.metrics.Outcomes.Status;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one state table recorded in a window. Its title, and the legend that gives a transition's id
 * a meaning, come once in a phase, in whichever window was first. Mergeable; not thread-safe.
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
@SuppressWarnings("FieldCanBeFinal") // Jackson sets them.
public final class TableMetrics {
  /** A table's name and rows. */
  public record Title(String name, List<Heading> rows) {}

  /** A transition, as in {@link dev.proofload.TableResult.Transition}. */
  public record Move(List<String> from, int row, List<String> to) {}

  /** One row's counts. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public static final class Row {
    @JsonProperty private long taken;
    @JsonProperty private long passed;
    @JsonProperty private long failed;
    @JsonProperty private @Nullable Samples latency;

    public void match(boolean took) {
      taken += took ? 1 : 0;
      passed += took ? 0 : 1;
    }

    /** As with steps, a failure enters latency only if it is a wait. */
    public void ended(Status status, long nanos) {
      failed += status == Status.OK ? 0 : 1;
      if (status != Status.FAILED) {
        latency().add(nanos);
      }
    }

    public long taken() {
      return taken;
    }

    public long matched() {
      return taken + passed;
    }

    public long failed() {
      return failed;
    }

    public Samples latency() {
      if (latency == null) {
        latency = new Samples();
      }
      return latency;
    }

    private void add(Row other) {
      taken += other.taken;
      passed += other.passed;
      failed += other.failed;
      if (other.latency != null) {
        latency().add(other.latency);
      }
    }
  }

  @JsonProperty private @Nullable Title title;
  @JsonProperty private long started;
  @JsonProperty private long failed;
  @JsonProperty private Samples lifetime = new Samples();
  @JsonProperty private Map<Integer, Row> rows = new HashMap<>();
  @JsonProperty private Map<String, Move> legend = new LinkedHashMap<>();
  @JsonProperty private Map<String, Long> moves = new HashMap<>();

  public void recordTitle(Title title) {
    this.title = title;
  }

  public void start() {
    started++;
  }

  public void fail() {
    failed++;
  }

  public void move(String id) {
    moves.merge(id, 1L, Long::sum);
  }

  /** By its number, from 1. */
  public Row row(int number) {
    return rows.computeIfAbsent(number, key -> new Row());
  }

  /** One sample for each entity that ended. */
  public Samples lifetime() {
    return lifetime;
  }

  public Map<String, Move> legend() {
    return legend;
  }

  public Optional<Title> title() {
    return Optional.ofNullable(title);
  }

  public long started() {
    return started;
  }

  public long failed() {
    return failed;
  }

  /** The change in the number of entities in flight. */
  public long unfinished() {
    return started - failed - lifetime.count();
  }

  public long moves(String id) {
    return moves.getOrDefault(id, 0L);
  }

  public void add(TableMetrics other) {
    title = title != null ? title : other.title;
    started += other.started;
    failed += other.failed;
    lifetime.add(other.lifetime);
    other.rows.forEach((number, row) -> row(number).add(row));
    legend.putAll(other.legend);
    other.moves.forEach((id, count) -> moves.merge(id, count, Long::sum));
  }
}
