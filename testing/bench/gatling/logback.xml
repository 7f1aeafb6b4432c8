<?xml version="1.0" encoding="UTF-8"?>
<!-- The level that Gatling's starter projects set. Without this file, Logback would log every request. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger %message%n</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
