package dev.proofload.cli.command.demo;

import dev.proofload.Load;
import dev.proofload.Plan;
import dev.proofload.analysis.capacity.Capacity;
import dev.proofload.analysis.scale.Law;
import dev.proofload.analysis.scale.Sweep;
import dev.proofload.demo.BottleneckServer;
import dev.proofload.text.Numbers;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "scale",
    description = "A server with a known bottleneck, swept up to --users or searched from --rate.",
    footer = {"  proofload demo scale", "  proofload demo scale --rate 50 --require 'p99 < 200ms'"})
final class ScaleDemo extends DemoSubcommand {
  @Override
  int serveOn(int port) throws InterruptedException {
    try (BottleneckServer server = BottleneckServer.start(port)) {
      int status =
          serve
              ? serveUntilInterrupted("server", server.url())
              : runner()
                  .run(asSweepOrSearch(ruleOptions.applyTo(load.applyTo(server.plan()))), output);
      Law law =
          new Law(
              BottleneckServer.SINGLE_RATE,
              BottleneckServer.CONTENTION,
              BottleneckServer.COHERENCY);
      console()
          .out()
          .printf(
              "%nThe server was built with contention %s and coherency %s: it peaks at %s users, at %s.%n",
              law.contention(),
              law.coherency(),
              Numbers.format(law.peakUsers()),
              Numbers.rate(law.throughput(law.peakUsers())));
      return status;
    }
  }

  private static Plan asSweepOrSearch(Plan plan) {
    Load load = plan.parts().getFirst().load();
    if (load instanceof Load.Arrivals) {
      return Capacity.from(load.peak()).over(plan);
    }
    Stream<Integer> below = Stream.of(1, 2, 4, 8, 16, 24, 32, 48, 64).filter(n -> n < load.cap());
    return new Sweep(Stream.concat(below, Stream.of(load.cap())).toList()).over(plan);
  }
}
