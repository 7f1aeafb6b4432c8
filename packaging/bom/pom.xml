<?xml version="1.0" encoding="UTF-8"?>
<!-- It has no parent, which would force its versions of Netty and Jackson on all who import this. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.proofload</groupId>
  <artifactId>proofload-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>The versions of Proofload's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.proofload</groupId>
        <artifactId>proofload</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.proofload</groupId>
        <artifactId>proofload-timing</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
