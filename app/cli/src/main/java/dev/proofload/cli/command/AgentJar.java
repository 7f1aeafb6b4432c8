package dev.proofload.cli.command;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.proofload.BadInput;
import dev.proofload.text.Text;
import dev.proofload.timing.AgentOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Finds the agent's jar, and loads it into other JVMs. */
final class AgentJar {
  private AgentJar() {}

  /**
   * The jar is in a folder beside the command's own jar, unless a system property gives its path.
   */
  static Path path() {
    String own = AgentJar.class.getProtectionDomain().getCodeSource().getLocation().toString();
    Path usual = Path.of(URI.create(own)).resolveSibling("agent").resolve("proofload-agent.jar");
    Path jar = Path.of(System.getProperty("proofload.agent", usual.toString())).toAbsolutePath();
    if (!Files.isRegularFile(jar)) {
      throw new BadInput("The agent is not at " + jar + ". Start Proofload by its launcher.");
    }
    return jar;
  }

  /** Returns the options that the agent accepted. */
  static AgentOptions attach(long pid, String text) {
    AgentOptions options = orBadInput(() -> AgentOptions.parse(text));
    // The target has an environment of its own, so a token in ours has to be passed on.
    boolean passToken = !options.token().isEmpty() && !text.contains("token=");
    if (passToken && options.token().contains(",")) {
      throw new BadInput("A token with a comma cannot be passed to a running JVM. Choose another.");
    }
    String jar = path().toString();
    requireJvm(pid);
    String error;
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
      try {
        jvm.loadAgent(jar, passToken ? text + ",token=" + options.token() : text);
        error = jvm.getSystemProperties().getProperty("proofload.agent.trouble", "");
      } finally {
        jvm.detach();
      }
    } catch (AttachNotSupportedException
        | AgentLoadException
        | AgentInitializationException
        | IOException e) {
      throw new BadInput(
          ("Cannot attach to %s: %s. It must run Java 17 or later as this user, allow agents to be"
                  + " attached, and be able to read %s. Or start it with -javaagent.")
              .formatted(pid, Text.plain(String.valueOf(e.getMessage())), jar),
          e);
    }
    if (!error.isEmpty()) {
      throw new BadInput("In process " + pid + ": " + Text.plain(error));
    }
    return options;
  }

  /** The agent does not depend on core, so its errors are turned into {@link BadInput} here. */
  static <T> T orBadInput(Supplier<T> parser) {
    try {
      return parser.get();
    } catch (IllegalArgumentException e) {
      throw new BadInput(Text.plain(String.valueOf(e.getMessage())), e);
    }
  }

  /** Attaching sends a signal, which would end a process that is not a JVM. */
  private static void requireJvm(long pid) {
    ProcessHandle process =
        ProcessHandle.of(pid)
            .filter(found -> pid > 0)
            .orElseThrow(() -> new BadInput("There is no process " + pid + ". Find it with jps."));
    boolean java =
        process.info().command().orElse("").matches(".*[/\\\\]javaw?(\\.exe)?")
            || VirtualMachine.list().stream().anyMatch(jvm -> jvm.id().equals(Long.toString(pid)));
    if (!java) {
      throw new BadInput("Process " + pid + " is not a JVM of this user. Find one with jps.");
    }
  }
}
