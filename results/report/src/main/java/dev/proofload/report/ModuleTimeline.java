package dev.proofload.report;

import java.util.ArrayList;
import java.util.List;

/** Stacked charts and, below them, a lane for each module, all on one time axis. */
public record ModuleTimeline(List<Chart> charts, List<Lane> lanes) {
  private static final int SHADES = 4;

  /** A bar in a lane, in thousandths of the axis. The more instances ran, the darker it is. */
  public record Bar(double from, double width, double opacity) {}

  /** When one module ran. */
  public record Lane(String name, boolean blamed, List<Bar> bars) {
    /** Builds a lane from the number of instances that ran from each time on. */
    public static Lane of(String name, boolean blamed, List<Double> time, List<Double> instances) {
      List<Bar> bars = new ArrayList<>();
      int from = 0;
      for (int i = 1; i < time.size(); i++) {
        double shade = shade(instances.get(from));
        if (i == time.size() - 1 || shade(instances.get(i)) != shade) {
          double start = Math.rint(time.get(from) / time.getLast() * 1e5) / 100;
          double end = Math.rint(time.get(i) / time.getLast() * 1e5) / 100;
          if (shade > 0) {
            bars.add(new Bar(start, Math.rint((end - start) * 100) / 100, shade));
          }
          from = i;
        }
      }
      return new Lane(name, blamed, bars);
    }

    /** Half for one instance, and full for two or more. */
    private static double shade(double instances) {
      return instances > 0.05 ? Math.clamp(Math.rint(instances * 2), 1, SHADES) / SHADES : 0;
    }
  }
}
