<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.proofload</groupId>
    <artifactId>proofload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>proofload-examples</artifactId>
  <description>Numbered examples. This module lints them; the command line's tests run them.</description>

  <properties>
    <!-- A scenario's start method sets its fields. -->
    <errorprone>-Xplugin:ErrorProne -XepOpt:NullAway:KnownInitializers=dev.proofload.Scenario.start</errorprone>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.proofload</groupId>
      <artifactId>proofload-http</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}/java</sourceDirectory>
  </build>
</project>
