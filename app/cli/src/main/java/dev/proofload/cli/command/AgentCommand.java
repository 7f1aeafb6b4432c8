package dev.proofload.cli.command;

import dev.proofload.BadInput;
import dev.proofload.cli.process.ExitCode;
import dev.proofload.cli.terminal.TextTable;
import dev.proofload.probes.AgentAddress;
import dev.proofload.report.Table;
import dev.proofload.report.Table.Row;
import dev.proofload.report.Table.Tone;
import dev.proofload.text.Numbers;
import dev.proofload.text.Text;
import dev.proofload.timing.AgentOptions;
import dev.proofload.timing.recorder.MethodPattern;
import dev.proofload.timing.recorder.MethodRegistry.Service;
import dev.proofload.timing.wire.AgentClient;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Times the methods of a Java application, for --probe agent://HOST:PORT.",
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    subcommands = {
      AgentCommand.PrintPath.class,
      AgentCommand.Attach.class,
      AgentCommand.Status.class,
      AgentCommand.On.class,
      AgentCommand.Off.class
    },
    footer = {
      "  java -javaagent:$(proofload agent path)=include=com.acme,port=7777 -jar app.jar",
      "  proofload run http://localhost:8080/ --probe agent://localhost:7777",
      "  proofload agent off localhost:7777 com.acme.Cache",
      "",
      "Options: include=PATTERN, exclude=PATTERN, marker=ANNOTATION, off=PATTERN, port=7777,",
      "host=127.0.0.1, token=SECRET. The token is also read from "
          + AgentOptions.TOKEN_VARIABLE
          + "."
    })
public final class AgentCommand extends Subcommand {
  @Override
  public Integer call() {
    spec.commandLine().usage(spec.commandLine().getOut());
    return ExitCode.PASS;
  }

  @Command(
      name = "path",
      description = "Prints where the jar for -javaagent is.",
      footer = "  java -javaagent:$(proofload agent path)=include=com.acme -jar app.jar")
  static final class PrintPath extends Subcommand {
    @Override
    public Integer call() {
      console().out().println(AgentJar.path());
      return ExitCode.PASS;
    }
  }

  @Command(
      name = "attach",
      description = "Puts the agent into a JVM that runs on this machine.",
      footer = "  proofload agent attach 4711 include=com.acme,port=7777")
  static final class Attach extends Subcommand {
    @Parameters(index = "0", paramLabel = "PID", description = "The JVM's process id.")
    long pid;

    @Parameters(index = "1", arity = "0..1", paramLabel = "OPTIONS", description = "The agent's.")
    String options = "";

    @Override
    public Integer call() {
      AgentOptions given = AgentJar.attach(pid, options);
      String where = given.hostAndPort().replaceFirst("^(0\\.0\\.0\\.0|\\[[0:]+])", "localhost");
      console().out().printf("Attached to %s. Run with --probe agent://%s%n", pid, where);
      return ExitCode.PASS;
    }
  }

  /** Sends a running agent a request about the matching methods, and lists their services. */
  abstract static class AgentRequest extends Subcommand {
    @Parameters(index = "0", paramLabel = "HOST:PORT", description = "Where the agent listens.")
    String address = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "PATTERN",
        description = "A package, class or method; * stands for any text. Default: all.")
    String pattern = "*";

    abstract List<Service> send(AgentClient agent, MethodPattern methods) throws IOException;

    @Override
    public Integer call() {
      AgentAddress agent = AgentAddress.of(address);
      MethodPattern methods = AgentJar.orBadInput(() -> new MethodPattern(pattern));
      try (AgentClient client = agent.connect()) {
        List<Service> services = send(client, methods);
        if (services.isEmpty() && !pattern.equals("*")) {
          throw noMatchError(client.services(new MethodPattern("*")));
        } else if (services.isEmpty()) {
          console().out().println("Nothing is timed: no class that is loaded so far is chosen.");
        }
        Table table = Table.of("Service|>Methods|Timing", services.stream().map(AgentRequest::row));
        TextTable.lines(table, console().outScreen()).forEach(console().out()::println);
        return ExitCode.PASS;
      } catch (IOException e) {
        throw agent.connectionError(e);
      }
    }

    private BadInput noMatchError(List<Service> all) {
      List<String> names = all.stream().map(service -> Text.plain(service.name())).toList();
      String meant =
          names.stream().filter(name -> name.endsWith("." + pattern)).findFirst().orElse(pattern);
      return new BadInput(
          "No timed method matches '%s'.%s These services are timed: %s."
              .formatted(pattern, Text.suggestion(meant, names), Text.list(names)));
    }

    private static Row row(Service service) {
      int on = service.on();
      String state = on == 0 ? "off" : on == service.methods() ? "on" : "on for " + on;
      return Row.of(Tone.PLAIN, service.name(), Numbers.count(service.methods()), state);
    }
  }

  @Command(
      name = "status",
      description = "Lists the services that an agent times.",
      footer = "  proofload agent status localhost:7777")
  static final class Status extends AgentRequest {
    @Override
    List<Service> send(AgentClient agent, MethodPattern methods) throws IOException {
      return agent.services(methods);
    }
  }

  @Command(
      name = "on",
      description = "Switches timing on, with no restart.",
      footer = "  proofload agent on localhost:7777 com.acme.orders")
  static final class On extends AgentRequest {
    @Override
    List<Service> send(AgentClient agent, MethodPattern methods) throws IOException {
      return agent.setEnabled(methods, true);
    }
  }

  @Command(
      name = "off",
      description = "Switches timing off, with no restart.",
      footer = "  proofload agent off localhost:7777 '*.Cache'")
  static final class Off extends AgentRequest {
    @Override
    List<Service> send(AgentClient agent, MethodPattern methods) throws IOException {
      return agent.setEnabled(methods, false);
    }
  }
}
