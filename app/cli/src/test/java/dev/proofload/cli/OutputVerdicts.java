package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proofload.Verdict;
import dev.proofload.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the first verdict that each output of a run states, as its reader would. */
final class OutputVerdicts {
  private static final String ANY_VERDICT = "(PASS|FAIL|INVALID|SLOWER|FASTER|SAME|INCONCLUSIVE)";

  private OutputVerdicts() {}

  /** By the name of the output, for a command with {@code --json}. A missing file is left out. */
  static Map<String, String> verdicts(CommandOutcome outcome, Path run, Path markdown)
      throws IOException {
    Map<String, String> said = new LinkedHashMap<>();
    said.put("status", status(outcome.status()));
    said.put("terminal", first("(?m)^" + ANY_VERDICT + "  ", outcome.err()));
    said.put("json", outcome.result().verdict().toString());
    for (Path file :
        new Path[] {
          run.resolve("summary.json"),
          run.resolve("report.html"),
          run.resolve("junit.xml"),
          markdown
        }) {
      if (Files.isRegularFile(file)) {
        said.put(file.getFileName().toString(), in(file));
      }
    }
    return said;
  }

  /** Holds all seven outputs to one verdict. */
  static void assertAll(Verdict verdict, CommandOutcome outcome, Path run, Path markdown)
      throws IOException {
    Map<String, String> said = verdicts(outcome, run, markdown);
    assertThat(said.values()).as(said + outcome.err()).hasSize(7).containsOnly(verdict.toString());
  }

  static String in(Path file) throws IOException {
    String text = Files.readString(file);
    return switch (file.getFileName().toString()) {
      case "summary.json" -> Json.MAPPER.readTree(text).get("verdict").asString();
      case "report.html" -> first("class=\"verdict \\w+\">\\s*<strong>([^<]*)", text);
      case "junit.xml" -> junit(text);
      default -> first("(?m)^\\*\\*([A-Z ]+)\\*\\*", text);
    };
  }

  private static String junit(String xml) {
    return switch (first("name=\"verdict\"[^>]*><([\\w-]+)", xml)) {
      case "failure" -> "fail";
      case "error" -> "invalid";
      default -> xml.contains("failures=\"0\" errors=\"0\"") ? "pass" : "pass, with broken tests";
    };
  }

  private static String status(int status) {
    return Map.of(0, "pass", 1, "fail", 3, "invalid").getOrDefault(status, "" + status);
  }

  private static String first(String pattern, String text) {
    Matcher found = Pattern.compile(pattern).matcher(text);
    return found.find() ? found.group(1).toLowerCase(Locale.ROOT) : "none";
  }
}
