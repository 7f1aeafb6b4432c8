package dev.proofload.analysis.scale;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The throughput, per second, that was measured at a number of users. */
public record Point(double users, double throughput) {
  /** One point for each level, with the mean of its repeats, in rising order of users. */
  public static List<Point> means(List<Point> points) {
    return points.stream()
        .collect(
            Collectors.groupingBy(
                Point::users, TreeMap::new, Collectors.averagingDouble(Point::throughput)))
        .entrySet()
        .stream()
        .map(level -> new Point(level.getKey(), level.getValue()))
        .toList();
  }
}
