package dev.proofload.metrics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The counts and latencies of one step, or of a window's iterations. Mergeable; not thread-safe.
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public final class Outcomes {
  /** How one step or iteration ended. */
  public enum Status {
    OK,
    FAILED,
    TIMED_OUT,
    CUT
  }

  @JsonProperty private long count;
  @JsonProperty private long failed;
  @JsonProperty private long cut;
  @JsonProperty private long missed;
  @JsonProperty private long excused;

  @JsonProperty("begun")
  private double completed;

  /** Whether a protocol timed them, in which case a group of the same name is kept separately. */
  @JsonProperty private boolean request;

  // The longest wait that has no sample here, with and without the generator's delays.
  @JsonProperty private long longestWait;
  @JsonProperty private long longestNetWait;

  @JsonProperty private @Nullable Samples latency;

  // Each is null while it equals the one before it, which in most runs is always the case.
  @JsonProperty private @Nullable Samples service;
  @JsonProperty private @Nullable Samples net;

  /** A temporary sum, which uses more memory to be faster. */
  static Outcomes sum(Collection<Outcomes> parts) {
    Outcomes sum = new Outcomes();
    sum.latency = Samples.temporary();
    parts.forEach(sum::add);
    return sum;
  }

  /**
   * Counts one that ran.
   *
   * @param latency from its due time
   * @param service from its actual start
   * @param net its latency without the delays that the generator may have caused
   */
  public void add(Status status, long latency, long service, long net) {
    count++;
    if (status != Status.OK) {
      failed++;
      if (status == Status.FAILED) {
        recordWait(latency, net);
        return;
      } else if (status == Status.CUT) {
        cut++;
      }
      if (net < service - service / 10) {
        excused++;
      }
    }
    addSample(latency, service, net);
  }

  private void addSample(long latency, long service, long net) {
    splitSamples(service != latency, net != service);
    latency().add(latency);
    if (this.service != null) {
      this.service.add(service);
    }
    if (this.net != null) {
      this.net.add(net);
    }
  }

  /** Counts arrivals that never started, with the time that they waited. */
  public void addMissed(long times, long waited, long net) {
    count += times;
    failed += times;
    missed += times;
    excused += net == 0 ? times : 0;
    splitSamples(true, true);
    latency().add(waited, times);
    net().add(net, times);
  }

  /** Counts a success towards this window's rate, or the share of one that was done in it. */
  public void addCompleted(double share) {
    completed += share;
  }

  public void markAsRequest() {
    request = true;
  }

  /** Notes a wait that has no sample here: that of a failure, or of an earlier window's work. */
  public void recordWait(long nanos, long net) {
    longestWait = Math.max(longestWait, nanos);
    longestNetWait = Math.max(longestNetWait, net);
  }

  /**
   * These metrics, with the longest unsampled wait as one more sample if it exceeds all others. The
   * maximum then includes every wait, while short waits cannot lower the percentiles.
   */
  Outcomes withLongestWait() {
    boolean allFailed = count > 0 && latency().count() == 0;
    if (allFailed || longestWait <= latency().max()) {
      return this;
    }
    Outcomes shown = sum(List.of(this));
    shown.addSample(longestWait, service == null ? longestWait : longestNetWait, longestNetWait);
    return shown;
  }

  public void add(Outcomes other) {
    count += other.count;
    failed += other.failed;
    cut += other.cut;
    missed += other.missed;
    excused += other.excused;
    completed += other.completed;
    request |= other.request;
    recordWait(other.longestWait, other.longestNetWait);
    if (other.latency == null) {
      return;
    }
    splitSamples(other.service != null, other.net != null);
    latency().add(other.latency);
    if (service != null) {
      service.add(other.service());
    }
    if (net != null) {
      net.add(other.net());
    }
  }

  private void splitSamples(boolean ownService, boolean ownNet) {
    if (ownNet && net == null) {
      net = service().copy();
    }
    if (ownService && service == null) {
      service = latency().copy();
    }
  }

  /** All of them, failures included. */
  public long count() {
    return count;
  }

  /** The failures, which include the cut and the missed. */
  public long failed() {
    return failed;
  }

  public long cut() {
    return cut;
  }

  public long missed() {
    return missed;
  }

  /** The failures that the generator's own pauses could explain. */
  public long excused() {
    return excused;
  }

  /** The successes that count towards this window's rate. */
  public double completed() {
    return completed;
  }

  /** Successes per second. Shares of a success add up with rounding errors, which this drops. */
  public double rate(double seconds) {
    return seconds > 0 ? Math.rint(completed * 1e6) / 1e6 / seconds : 0;
  }

  boolean isRequest() {
    return request;
  }

  public Samples latency() {
    if (latency == null) {
      latency = new Samples();
    }
    return latency;
  }

  public Samples service() {
    return service == null ? latency() : service;
  }

  public Samples net() {
    return net == null ? service() : net;
  }
}
