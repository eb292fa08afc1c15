<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.caravan</groupId>
    <artifactId>caravan</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>caravan-agent</artifactId>
  <description>Reads the configuration, and wires server, node and API into one process.</description>

  <dependencies>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.swagger.parser.v3</groupId>
      <artifactId>swagger-parser-v3</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
