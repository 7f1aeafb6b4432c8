<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.proofload</groupId>
    <artifactId>proofload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>proofload-demo</artifactId>
  <description>A shop on loopback, to try Proofload against.</description>

  <dependencies>
    <dependency>
      <groupId>dev.proofload</groupId>
      <artifactId>proofload-http</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.proofload</groupId>
      <artifactId>proofload-timing</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
