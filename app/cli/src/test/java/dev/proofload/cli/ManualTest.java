package dev.proofload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.proofload.cli.process.Interrupts;
import dev.proofload.cli.terminal.Terminal;
import dev.proofload.cli.terminal.TerminalCapabilities;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds every page against the product. Each feature's own tests run its main examples. */
class ManualTest {
  private static final Path README = Path.of("../../README.md");

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(Path.of("../../docs"))) {
      return Stream.concat(Stream.of(README), docs.filter(f -> f.toString().endsWith(".md")))
          .toList();
    }
  }

  private static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  @Test
  void eachLinkLeadsSomewhereAndTheReadmeListsEachPage() throws IOException {
    for (Path page : pages()) {
      for (String link : find("]\\((?!http)([^)\\s]+)\\)", Files.readString(page))) {
        String[] parts = link.split("#", -1);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertThat(target).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(find("(?m)^#+ (.*)", Files.readString(target)))
              .as("%s in %s", link, page)
              .map(ManualTest::anchor)
              .contains(parts[1]);
        }
      }
      if (!page.equals(README)) {
        assertThat(README).content().contains("(" + README.getParent().relativize(page) + ")");
      }
    }
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  @Test
  void eachCommandIsOneThatTheProductTakes() throws IOException {
    List<String> commands = new ArrayList<>();
    for (Path page : pages()) {
      String text = Files.readString(page).replace("\\\n", " ");
      commands.addAll(
          find("(?m)^ {4}(?:\\w+=\\S+ )*(?:\\./)?proofload (.*?)(?: [#>|&].*)?$", text));
    }
    assertThat(commands).hasSizeGreaterThan(40);
    OutputStream nowhere = OutputStream.nullOutputStream();
    Terminal console =
        new Terminal(nowhere, TerminalCapabilities.PLAIN, nowhere, TerminalCapabilities.PLAIN);
    for (String command : commands) {
      String[] words =
          find("('[^']*'|\"[^\"]*\"|\\S+)", command).stream()
              .map(word -> word.replaceAll("^['\"]|['\"]$", ""))
              .toArray(String[]::new);
      var parser = new RootCommand(console, new Interrupts(() -> {})).parser();
      assertThatCode(() -> parser.parseArgs(words)).as(command).doesNotThrowAnyException();
    }
  }

  @Test
  void eachPieceOfJavaCompiles(@TempDir Path folder) throws IOException {
    StringBuilder fragments;
    try (var text = getClass().getResourceAsStream("Surroundings.txt")) {
      fragments = new StringBuilder(new String(text.readAllBytes(), UTF_8));
    }
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
    int n = 0;
    for (Path page : pages()) {
      for (String block : find("(?s)```java\n(.*?)```", Files.readString(page))) {
        String name = "Block" + n++;
        if (block.matches("(?s)(package|import) .*")) {
          String type = find("class (\\w+)", block).getFirst();
          Path file = Files.createDirectory(folder.resolve(name)).resolve(type + ".java");
          String source = "package %s;%s".formatted(name, block.replaceFirst("^package .*", ""));
          arguments.add(Files.writeString(file, source).toString());
        } else {
          boolean members = block.matches("(?s)(@|static |public ).*");
          String body = members ? block : "void run() throws Exception {\n" + block + "}";
          fragments.append("class %s extends Surroundings {\n%s}\n".formatted(name, body));
        }
      }
    }
    assertThat(n).isGreaterThan(15);
    arguments.add(Files.writeString(folder.resolve("Fragments.java"), fragments).toString());
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
