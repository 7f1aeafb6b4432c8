package dev.proofload.cli;

import dev.proofload.cli.terminal.Console;
import dev.proofload.demo.Shop;
import dev.proofload.jvm.JvmCommand;
import dev.proofload.jvm.Tuning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the caches of classes that let a command start quickly. The launcher's build runs it. All
 * works without them too.
 */
public final class Rehearsal {
  private Rehearsal() {}

  /** Takes a folder for scratch files. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length > 1) {
      rehearse(Path.of(args[0], args[1]));
      return;
    }
    List<Process> jvms = new ArrayList<>();
    for (Tuning tuning : Tuning.cached()) {
      List<String> words = new ArrayList<>(JvmCommand.rehearsal(tuning));
      words.addAll(List.of(Rehearsal.class.getName(), args[0], tuning.name()));
      jvms.add(new ProcessBuilder(words).inheritIO().start());
    }
    for (Process jvm : jvms) {
      jvm.waitFor();
    }
  }

  /** Each kind of target once. It ends as the command does, by exiting. */
  private static void rehearse(Path folder) {
    Proofload proofload = new Proofload(Console.takeOverSystem(), new Interrupts(() -> {}));
    proofload.execute("init", folder.toString());
    proofload.execute("init", folder.toString(), "--maven");
    try (Shop shop = Shop.start()) {
      for (String file : List.of("plan.yaml", "src/main/java/load/Checkout.java")) {
        Path target = folder.resolve(file);
        proofload.execute(
            "run",
            "" + target,
            "--set=base=" + shop.url(),
            "--iterations=1",
            "--warmup=0",
            "--out=" + target + ".run");
      }
      String url = shop.url() + "/items/1";
      proofload.execute(
          "run", url, "--rate=50", "--duration=200ms", "--out=" + folder.resolve("rate"));
      Main.main(new String[] {"run", url, "--iterations=20", "--out=" + folder.resolve("url")});
    }
  }
}
