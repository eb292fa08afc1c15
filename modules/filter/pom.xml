<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.caravan</groupId>
    <artifactId>caravan</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>caravan-filter</artifactId>
  <description>The expression language of the filter query parameter.</description>

  <dependencies>
    <dependency>
      <groupId>dev.caravan</groupId>
      <artifactId>caravan-text</artifactId>
    </dependency>
  </dependencies>
</project>
