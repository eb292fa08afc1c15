<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.caravan</groupId>
    <artifactId>caravan</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>caravan-node</artifactId>
  <description>Runs the allocations of one machine.</description>

  <dependencies>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-model</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-template</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-drivers</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-integrations</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
    </dependency>
    <dependency>
      <groupId>dnsjava</groupId>
      <artifactId>dnsjava</artifactId>
    </dependency>
    <dependency>
      <groupId>org.tukaani</groupId>
      <artifactId>xz</artifactId>
    </dependency>
  </dependencies>
</project>
