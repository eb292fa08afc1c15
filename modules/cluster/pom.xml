<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.caravan</groupId>
    <artifactId>caravan</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>caravan-cluster</artifactId>
  <description>The replicated log, gossip, and the set of servers.</description>

  <dependencies>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-linux</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-model</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-metrics-default</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-server</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
