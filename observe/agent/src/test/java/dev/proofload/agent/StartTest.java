package dev.proofload.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StartTest {
  @AutoClose private final TargetJvm app = new TargetJvm();

  @Test
  void aTakenPortNeitherFailsTheStartNorKeepsTheJvmAlive() throws Exception {
    try (ServerSocket taken = new ServerSocket(app.port, 1, InetAddress.getLoopbackAddress())) {
      app.startDriver("include=com.acme.app");
      assertThat(app.startupOutput)
          .singleElement()
          .asString()
          .contains("Cannot listen on 127.0.0.1:" + taken.getLocalPort());
      assertThat(app.send("fib")).isEqualTo("55");
      app.process.getOutputStream().close();
      assertThat(app.process.waitFor()).isZero();
    }
  }

  @Test
  void badOptionsCostOneLineAndNotTheStart() throws Exception {
    app.startDriver("include=com.acme.app,host=0.0.0.0");
    assertThat(app.startupOutput)
        .singleElement()
        .asString()
        .contains("needs a token", "was not started");
    assertThat(app.send("fib")).isEqualTo("55");
  }

  @Test
  void attachingTimesLoadedClassesAndAttachingAgainAddsMore() throws Exception {
    String classes = TargetJvm.testClasses().toString();
    app.start(
        TargetJvm.JDK, null, "-XX:+EnableDynamicAgentLoading", "-cp", classes, "com.acme.Driver");
    app.send("marked");
    attach("include=com.acme.app.Work.fib");
    app.client();
    attach("include=com.acme.app");

    app.send("add");
    app.send("marked");
    app.send("fib");
    var calls = app.calls();
    assertThat(calls).containsKeys("Work.add(long)", "Marked$Disk.save");
    assertThat(calls.get("Work.fib").count()).isEqualTo(177);

    app.process.getOutputStream().close();
    assertThat(app.process.waitFor()).as("ends with a client connected").isZero();
  }

  @Test
  void theJarBringsNoClassThatAnApplicationCouldAlsoHave() throws Exception {
    try (JarFile jar = new JarFile(TargetJvm.AGENT)) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .filteredOn(name -> !name.startsWith("dev/proofload/agent/"))
          .containsExactly("java/lang/ProofloadHook.class");
    }
  }

  private void attach(String options) throws Exception {
    VirtualMachine jvm = VirtualMachine.attach(String.valueOf(app.process.pid()));
    try {
      jvm.loadAgent(TargetJvm.AGENT, "port=" + app.port + "," + options);
      assertThat(jvm.getSystemProperties().getProperty("proofload.agent.trouble")).isEmpty();
    } finally {
      jvm.detach();
    }
  }
}
