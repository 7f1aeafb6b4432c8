<?xml version="1.0" encoding="UTF-8"?>
<!-- Only ./dev bench reads this. It has no parent, so that Gatling keeps its own versions of Netty and Jackson. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.proofload</groupId>
  <artifactId>proofload-bench-gatling</artifactId>
  <version>0</version>

  <dependencies>
    <dependency>
      <groupId>io.gatling</groupId>
      <artifactId>gatling-app</artifactId>
      <version>3.15.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>
</project>
