<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.proofload</groupId>
    <artifactId>proofload-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>proofload-bench</artifactId>
  <description>Benchmarks. This module lints and tests them; ./dev bench runs them.</description>

  <properties>
    <!-- A scenario is one file with no package, and its start method sets its fields. -->
    <errorprone>-Xplugin:ErrorProne -Xep:DefaultPackage:OFF -XepOpt:NullAway:KnownInitializers=dev.proofload.Scenario.start</errorprone>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.proofload</groupId>
      <artifactId>proofload-http</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.proofload</groupId>
      <artifactId>proofload-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.proofload</groupId>
      <artifactId>proofload-testkit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}/harness</sourceDirectory>
    <testSourceDirectory>${project.basedir}/test</testSourceDirectory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <executions>
            <execution>
              <id>default-compile</id>
              <configuration>
                <compileSourceRoots>
                  <root>${project.basedir}/harness</root>
                  <root>${project.basedir}/proofload</root>
                </compileSourceRoots>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
