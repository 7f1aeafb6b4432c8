package dev.proofload.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.proofload.BadInput;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.runfolder.RunInfo;
import dev.proofload.store.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Writes a starter plan, or a Maven project. It never overwrites a file.",
    footer = {"  proofload init", "  proofload init load-tests --maven"})
public final class InitCommand extends Subcommand {
  private static final List<String> PLAN_FILES = List.of("plan.yaml");
  private static final List<String> PROJECT_FILES =
      List.of(
          "src/main/java/load/Checkout.java", "src/test/java/load/CheckoutTest.java", "pom.xml");

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Where (default: this folder).")
  Path folder = Path.of("");

  @Option(names = "--maven", description = "A Maven project with a Java scenario and its test.")
  boolean maven;

  @Override
  public Integer call() {
    List<String> names = maven ? PROJECT_FILES : PLAN_FILES;
    for (String name : names) {
      if (Files.exists(folder.resolve(name), NOFOLLOW_LINKS)) {
        throw new BadInput(
            folder.resolve(name) + " exists, and init never overwrites. Give another folder.");
      }
    }
    names.forEach(this::write);
    console()
        .out()
        .printf(
            """

            Next, with the demo shop in another terminal (proofload demo shop --serve):
              proofload try %1$s --set base=http://127.0.0.1:8080
              proofload run %1$s --set base=http://127.0.0.1:8080
            """,
            folder.resolve(names.getFirst()));
    return ExitCode.PASS;
  }

  private void write(String name) {
    Path file = folder.resolve(name);
    String template = "init/" + file.getFileName() + ".txt";
    try (InputStream in = Objects.requireNonNull(InitCommand.class.getResourceAsStream(template))) {
      String text = new String(in.readAllBytes(), UTF_8).replace("@version@", RunInfo.version());
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      FileErrors.writeNew(file, text);
      console().out().println("Wrote " + file);
    } catch (IOException e) {
      throw new BadInput(
          "Cannot write %s: %s. Give another folder.".formatted(file, FileErrors.of(e)), e);
    }
  }
}
