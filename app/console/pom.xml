<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.proofload</groupId>
    <artifactId>proofload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>proofload-console</artifactId>
  <description>A run as it goes: in a browser, and for Prometheus.</description>

  <dependencies>
    <dependency>
      <groupId>dev.proofload</groupId>
      <artifactId>proofload-report</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
