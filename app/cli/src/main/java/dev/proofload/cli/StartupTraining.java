package dev.proofload.cli;

import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.demo.Shop;
import dev.proofload.jvm.GcTuning;
import dev.proofload.jvm.JvmCommand;
import dev.proofload.spi.Plugins;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Creates the class caches that shorten start-up. The launcher's build runs it. The caches are
 * optional.
 */
public final class StartupTraining {
  private StartupTraining() {}

  /** Takes a folder for scratch files. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length > 1) {
      train(Path.of(args[0], args[1]));
      return;
    }
    List<Process> jvms = new ArrayList<>();
    for (GcTuning tuning : GcTuning.cached()) {
      List<String> command = new ArrayList<>(JvmCommand.trainingArguments(tuning));
      command.addAll(List.of(StartupTraining.class.getName(), args[0], tuning.name()));
      jvms.add(new ProcessBuilder(command).inheritIO().start());
    }
    for (Process jvm : jvms) {
      jvm.waitFor();
    }
  }

  /** Runs each kind of target once, and then exits the JVM as a real command does. */
  private static void train(Path folder) {
    Thread.currentThread().setContextClassLoader(Plugins.classLoader());
    RootCommand root = new RootCommand(Terminal.replaceSystemStreams(), new Interrupts(() -> {}));
    root.execute("init", folder.toString());
    root.execute("init", folder.toString(), "--maven");
    try (Shop shop = Shop.start()) {
      for (String file : List.of("plan.yaml", "src/main/java/load/Checkout.java")) {
        Path target = folder.resolve(file);
        root.execute(
            "run",
            "" + target,
            "--set=base=" + shop.url(),
            "--iterations=1",
            "--warmup=0",
            "--out=" + target + ".run");
      }
      String url = shop.url() + "/items/1";
      root.execute("run", url, "--rate=50", "--duration=200ms", "--out=" + folder.resolve("rate"));
      Main.main(new String[] {"run", url, "--iterations=20", "--out=" + folder.resolve("url")});
    }
  }
}
