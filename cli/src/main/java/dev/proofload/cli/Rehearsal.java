package dev.proofload.cli;

import dev.proofload.cli.terminal.Console;
import dev.proofload.demo.Shop;
import dev.proofload.jvm.JvmCommand;
import dev.proofload.jvm.Tuning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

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
      System.exit(0);
    }
    List<Process> jvms = new ArrayList<>();
    for (Tuning tuning : Tuning.values()) {
      List<String> words = new ArrayList<>(JvmCommand.rehearsal(tuning));
      words.addAll(List.of(Rehearsal.class.getName(), args[0], tuning.name()));
      jvms.add(new ProcessBuilder(words).inheritIO().start());
    }
    for (Process jvm : jvms) {
      jvm.waitFor();
    }
  }

  private static void rehearse(Path folder) {
    Console console = Console.takeOverSystem();
    Consumer<String[]> proofload =
        args -> new Proofload(console, new Interrupts(() -> {})).execute(args);
    proofload.accept(new String[] {"init", folder.toString()});
    proofload.accept(new String[] {"init", folder.toString(), "--maven"});
    try (Shop shop = Shop.start()) {
      String plan = folder.resolve("plan.yaml").toString();
      String java = folder.resolve("src/main/java/load/Checkout.java").toString();
      int runs = 0;
      for (String flags :
          List.of(
              shop.url() + "/items/1 --iterations 20",
              shop.url() + "/items/1 --rate 50 --duration 200ms",
              plan,
              java)) {
        List<String> args = new ArrayList<>(List.of("run", "--set", "base=" + shop.url()));
        args.addAll(List.of("--out", folder.resolve("run" + runs++).toString()));
        args.addAll(
            flags.startsWith(shop.url())
                ? List.of(flags.split(" "))
                : List.of(flags, "--iterations", "1", "--warmup", "0"));
        proofload.accept(args.toArray(String[]::new));
      }
    }
  }
}
