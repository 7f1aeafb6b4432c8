package dev.proofload.cli.command.imports;

import dev.proofload.cli.options.ServerTrustOptions;
import dev.proofload.http.message.Url;
import dev.proofload.importers.draft.PlanOutput;
import dev.proofload.importers.proxy.CertificateAuthority;
import dev.proofload.importers.proxy.RecordingProxy;
import dev.proofload.importers.proxy.UpstreamConnector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Records what you do through a proxy on loopback. Ctrl-C writes the plan.",
    footer = {
      "  proofload record --reverse http://localhost:8080",
      "  proofload record --only shop.example.com --out checkout.yaml"
    })
public final class RecordCommand extends GeneratePlanCommand {
  @Option(
      names = "--reverse",
      paramLabel = "URL",
      description = "Stands in for this one server, so the client needs no proxy setting.")
  @Nullable String reverse;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port on 127.0.0.1; 0 for any (default: 8888).")
  int port = 8888;

  @Option(
      names = "--only",
      paramLabel = "HOST",
      split = ",",
      description = "Refuses every HOST[:PORT] but these.")
  List<String> only = new ArrayList<>();

  @Mixin FilterOptions options = new FilterOptions();

  @Option(
      names = "--ca",
      paramLabel = "DIR",
      description = "Where the proxy's certificate authority is kept (default: ~/.proofload/ca).")
  Path ca = Path.of(System.getProperty("user.home"), ".proofload", "ca");

  @Mixin ServerTrustOptions trust = new ServerTrustOptions();

  @Override
  public Integer call() throws InterruptedException {
    PlanOutput.requireUnused(out);
    UpstreamConnector upstream = new UpstreamConnector(only, trust.insecure(), trust.cacert());
    RecordingProxy.Mode mode =
        reverse == null
            ? new RecordingProxy.Mode.Forward(CertificateAuthority.loadOrCreate(ca))
            : new RecordingProxy.Mode.Reverse(Url.parse(reverse).origin());
    try (RecordingProxy recorder =
        RecordingProxy.start(port, mode, upstream, console().out()::println)) {
      CountDownLatch stopped = new CountDownLatch(1);
      interrupts().onFirst(stopped::countDown);
      console().out().println(instructions(mode, recorder.url()) + "Ctrl-C writes " + out + ".\n");
      stopped.await();
      console().out().println();
      // If the file was created during the recording, keep it and write to another name.
      return write(recorder.stop(), options.filter(), PlanOutput.unusedPath(out));
    }
  }

  private String instructions(RecordingProxy.Mode mode, String proxy) {
    return switch (mode) {
      case RecordingProxy.Mode.Reverse(var server) ->
          "Recording. Use %s in place of %s, in a private window.\n".formatted(proxy, server);
      case RecordingProxy.Mode.Forward(CertificateAuthority authority) ->
          """
          Recording. The proxy is %1$s, and for HTTPS clients must trust %2$s:
            curl --proxy %1$s --cacert %2$s URL
            chromium --user-data-dir="$(mktemp -d)" --proxy-server=%1$s \\
              --proxy-bypass-list='<-loopback>' --disable-background-networking \\
              --ignore-certificate-errors-spki-list=%3$s
          """
              .formatted(proxy, authority.certificate(), authority.pin());
    };
  }
}
