package dev.proofload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first example of docs/guides/junit.md, on a class path of its own. */
class JUnitTargetTest {
  @Test
  void aPackageOrAMethodIsATarget(@TempDir Path folder) throws IOException {
    String page = Files.readString(Path.of("../../docs/guides/junit.md"));
    int start = page.indexOf("package com.acme;");
    Path source =
        Files.writeString(
            folder.resolve("ShopTest.java"), page.substring(start, page.indexOf("```", start)));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-d", "" + folder, "" + source))
        .isZero();
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try {
      CommandOutcome run =
          CommandOutcome.of(
              "run --junit com.acme --users 4 --iterations 25 --json --classpath",
              folder,
              "--out",
              folder.resolve("run"));
      assertThat(run.result().step("ShopTest.addsUp").count()).isEqualTo(100);
      assertThat(
              CommandOutcome.of("try --junit com.acme.ShopTest#addsUp --classpath", folder).out())
          .contains("ok: ShopTest.addsUp");
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }
}
