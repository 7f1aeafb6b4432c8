import dev.proofload.Interval;
import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.figures.Entry;
import dev.proofload.figures.Outcomes;
import dev.proofload.figures.Outline;
import dev.proofload.figures.Window;
import dev.proofload.store.Json;
import dev.proofload.store.RunWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Writes the folder of a run with 50 steps, one of which once takes 4 s. Takes FOLDER HOURS. */
public class LongRun {
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    int seconds = 3600 * Integer.parseInt(args[1]);
    Plan plan = Plan.of(() -> user -> {}, Load.rate(2, Duration.ofSeconds(seconds)));
    RunWriter.create(folder, plan);
    Random random = new Random(1);
    try (var out = Files.newBufferedWriter(folder.resolve("intervals.jsonl"))) {
      out.write(line(Outline.of(plan)));
      for (int second = 0; second < seconds; second++) {
        Window window = new Window();
        for (int iteration = 0; iteration < 2; iteration++) {
          long all = 0;
          for (int step = 0; step < 50; step++) {
            boolean spike = second == seconds * 5 / 8 + 7 && step == 17 && iteration == 0;
            double millis = spike ? 4000 : (2 + step) * Math.exp(random.nextGaussian() / 5);
            all += add(window.step("GET /page/" + step, false), (long) (millis * 1e6));
          }
          add(window.started(), all);
        }
        window.cover(1);
        var gauges = Map.of(Interval.CPU, 0.1 + random.nextDouble() / 20);
        out.write(line(new Interval(second, 1, 1, 4, 2, Map.of("", window), gauges, List.of())));
      }
      out.write(line(new Entry.End(List.of())));
    }
  }

  private static long add(Outcomes outcomes, long nanos) {
    outcomes.begin();
    outcomes.add(Outcomes.End.OK, nanos, nanos, nanos);
    return nanos;
  }

  private static String line(Entry entry) {
    return Json.MAPPER.writeValueAsString(entry) + "\n";
  }
}
